"""A specification on disk or in git: its units, clauses, proofs and tests."""
