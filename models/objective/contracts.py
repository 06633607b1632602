"""Contracts of the Python model, for CrossHair."""

from .model import ALL, Plan, Weighted, Work, key, matmul_bytes, rivals, score


def unused_slots_are_zero(objective: int, work: Work) -> tuple[int, ...]:
    """The key of each objective in ALL has seven slots, and the last is zero.

    pre: 0 <= objective < len(ALL)
    post: len(_) == 7 and _[6] == 0
    """
    return key(ALL[objective], work)


def balanced_is_monotone(a: Work, b: Work) -> bool:
    """Under Balanced, a plan that is no worse on any count never gets a greater key.

    pre: all([ours <= theirs for ours, theirs in zip(a, b)])
    post: _
    """
    return key("Balanced", a) <= key("Balanced", b)


def even_plan_is_admissible(work: Work, other: Work) -> list[int]:
    """An even plan has no rival.

    post: _ == []
    """
    return rivals([Plan(False, other)], Plan(False, work))


def single_site_moves_least(m: int, n: int) -> bool:
    """One site moves fewer bytes than a grid of 2 x 2, at a depth of 512 in bf16.

    pre: m >= 1 and n >= 1
    post: _
    """
    return matmul_bytes(m, n, 512, 2, 1, 1) < matmul_bytes(m, n, 512, 2, 2, 2)


def score_is_monotone(fewer: int, more: int) -> bool:
    """With the weights (1, 0, 0), more bytes never give a lower score.

    pre: 0 <= fewer <= more < 2**64
    post: _
    """
    weights, idle = Weighted(1.0, 0.0, 0.0), Work(0, 0, 0, 0, 0, 0, 0, 0, 0)
    return score(weights, idle._replace(noc_bytes=fewer)) <= score(
        weights, idle._replace(noc_bytes=more)
    )
