"""Proving with vectors, matrices, convex functions and finite distributions."""
