"""One function in two revisions: proved to behave the same, or an input that tells them apart."""

from ptoverify.verify.equivalence.pair import Comparison, compare

__all__ = ["Comparison", "compare"]
