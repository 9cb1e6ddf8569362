"""Counterexamples beyond scalars. On a small model, a claim becomes a scalar one about the model's numbers.

`circuits`, `linear`, `spaces`, `unknowns` and `expansion` say what a claim means on a model, and are trusted. The
other modules only search and describe.
"""
