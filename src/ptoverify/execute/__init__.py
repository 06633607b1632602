"""Concrete execution: a resolved program is compiled to Python, one function at a time."""
