"""Approximate values, and guesses made from them. They steer the searches and decide nothing."""
