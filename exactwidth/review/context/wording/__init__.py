"""What the English of a manuscript says of its formulas."""
