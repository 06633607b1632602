"""Proves the contracts of executable ASL1 specifications with Z3."""

__version__ = "0.1.0"
