"""Readers of the files that spaces come in. `formats` picks one; each keeps every number exact."""
