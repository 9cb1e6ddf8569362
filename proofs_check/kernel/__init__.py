"""The trusted part: terms, rigorous evaluation and the replay of certificates. Standard library only."""
