"""Quick proofs that make no subgoals: signs, bounds and normal forms."""
