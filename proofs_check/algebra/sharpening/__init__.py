"""Best constants."""
