"""The import path of release 0.1 for writing tactics. The search is in `proofs_check.prover`."""
