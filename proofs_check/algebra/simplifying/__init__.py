"""Simpler forms and tidy bounds."""
