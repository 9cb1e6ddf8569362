"""The ways of searching a region for a witness, and of making one exact and simple."""
