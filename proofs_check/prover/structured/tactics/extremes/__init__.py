"""The tactics for suprema, infima and the points that attain them."""
