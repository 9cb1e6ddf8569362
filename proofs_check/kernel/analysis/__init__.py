"""Derivatives, limits and orders of growth of explicit terms. Each calculation names the duties on which it rests."""
