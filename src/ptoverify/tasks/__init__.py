"""Running work: the scheduler, its worker processes and the cache."""
