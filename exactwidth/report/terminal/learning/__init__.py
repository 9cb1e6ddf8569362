"""What `width`, `bound`, `risk` and `committee` print."""
