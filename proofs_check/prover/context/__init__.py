"""What the search knows of a goal without proving anything: its form, its factors and its samples."""
