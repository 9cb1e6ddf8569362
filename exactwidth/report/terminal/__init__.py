"""Answers as lines of text, the verdict first."""
