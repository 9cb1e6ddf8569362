"""Minimum covers and maximum packings. Only `replay` and `certificates` are trusted; the rest makes suggestions."""
