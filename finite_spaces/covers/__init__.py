"""Minimum covers and maximum packings. Only `replay` and `certificates` are trusted; the rest makes suggestions."""

# Release 0.1.0 had the methods in this folder, and programs may still import them from here.
__path__.append(f"{__path__[0]}/methods")
