"""Small spaces in bulk: families up to isometry, lists of spaces from files, and the labellings of their points."""
