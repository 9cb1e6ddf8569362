"""From a link and its facts to a small claim that the prover decides."""
