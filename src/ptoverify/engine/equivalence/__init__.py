"""One function in two revisions: proved to behave the same, or an input that tells them apart."""

from ptoverify.engine.equivalence.pair import Comparison, Contracts, compare

__all__ = ["Comparison", "Contracts", "compare"]
