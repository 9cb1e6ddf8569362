"""The commands. Each reads its arguments, calls the library and hands the result to `exactwidth.report`."""
