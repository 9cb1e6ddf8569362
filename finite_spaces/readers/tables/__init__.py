"""Tables of edges, distances or points, as people and programs save them."""
