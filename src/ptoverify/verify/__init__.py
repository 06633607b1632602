"""The jobs. Each takes a workspace and gives a report."""
