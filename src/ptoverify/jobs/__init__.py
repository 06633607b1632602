"""The jobs. Each states obligations, and words their outcomes as results."""
