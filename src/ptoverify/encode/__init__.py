"""Symbolic execution: a resolved program becomes terms and obligations."""
