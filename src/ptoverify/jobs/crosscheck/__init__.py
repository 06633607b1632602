"""`crosscheck`: the Python models against the executed ASL, its encoding and their contracts."""
