"""What a claim about spaces may say, the cases that it speaks of, and what it costs."""
