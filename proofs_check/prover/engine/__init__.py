"""Goals, the search over them, and writing the winning tree as kernel steps."""
