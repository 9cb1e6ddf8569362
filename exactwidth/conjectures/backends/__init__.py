"""The evaluators of a claim: by the definitions, in batches of integers, and by Z3 over all real metrics."""
