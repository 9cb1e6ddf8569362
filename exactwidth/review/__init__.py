"""Following a manuscript's argument: every link of every display gets a status."""
