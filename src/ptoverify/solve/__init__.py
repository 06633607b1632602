"""Queries to answers: strategies, budgets, workers and the cache."""
