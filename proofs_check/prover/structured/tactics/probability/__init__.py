"""The tactics that only probability needs."""
