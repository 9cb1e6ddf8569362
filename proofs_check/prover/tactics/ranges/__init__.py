"""What the methods for aggregates share: estimates, and induction along a range."""
