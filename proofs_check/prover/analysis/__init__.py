"""The search for proofs about series, integrals, limits, derivatives, named laws and orders of growth."""
