"""Names with their scripts and arguments."""
