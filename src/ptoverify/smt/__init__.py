"""Terms, and the solvers that decide them. Nothing here knows of ASL."""
