"""Building terms and taking them apart, for every search."""
