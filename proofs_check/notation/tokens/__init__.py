"""Text to tokens: `tex` cuts as TeX does, and `plain` cuts the plain and Unicode notation."""
