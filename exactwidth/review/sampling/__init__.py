"""Random finite models in floats. They choose what is worth a proof search, and never give a verdict."""
