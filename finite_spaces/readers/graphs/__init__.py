"""Formats that state a graph: its nodes, its edges and their attributes."""
