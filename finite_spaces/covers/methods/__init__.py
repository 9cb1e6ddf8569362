"""The methods that take turns on one covering problem. Each offers covers or raises the lower bound."""
