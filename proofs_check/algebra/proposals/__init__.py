"""Candidates from SymPy and from numerics. None is an answer until it has been confirmed."""
