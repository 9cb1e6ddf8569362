"""Training a committee of perceptrons, and cross-validating it."""
