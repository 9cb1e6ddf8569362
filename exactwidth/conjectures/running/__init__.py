"""Planning a search, cutting it into shards, running them, and recording what they covered."""
