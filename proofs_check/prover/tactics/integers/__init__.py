"""Methods for integers, floors and factorials."""
