"""Deriving a bound rather than checking one: the best value over a variable, and the rate of a recursion."""
