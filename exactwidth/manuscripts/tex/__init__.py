"""Enough of TeX to run a manuscript's macros. It typesets nothing, writes nothing and runs no program."""
