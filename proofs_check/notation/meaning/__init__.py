"""Forms to well-sorted terms: which subscripts are indices, what is random, and the sort of each name."""
