"""Trees of tokens to forms: terms in which what hangs on sorts is still undecided (see `notation.forms`)."""
