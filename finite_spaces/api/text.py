"""Decoding users' files. It is apart from `tables`, which loads NumPy."""

from finite_spaces.readers.text import decode, read_text
