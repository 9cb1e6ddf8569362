"""The tables that the learning commands read: about the points of a space, and about numeric examples."""
