"""Obligations and facts to outcomes. Here the encoder, a solver and execution meet."""
