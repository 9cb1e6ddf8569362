"""Deciding a claim in time: the worker process, and the turns that refuting and proving take."""
