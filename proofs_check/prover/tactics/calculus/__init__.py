"""Methods that use derivatives, intervals and the laws of functions."""
