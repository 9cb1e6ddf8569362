"""Conditions on one variable under which a claim holds."""
