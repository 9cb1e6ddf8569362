"""Rigorous numbers: intervals, exact reals, and deciding that one is zero."""
