"""The search for counterexamples, and for points at which a claim has no value. Nothing here is trusted: each witness
is evaluated again by the kernel, against the claim as it was written."""
