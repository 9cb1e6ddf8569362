"""Sets, functions, and the operators that bind a variable."""
