"""The search for proofs beyond scalars. It takes the kernel's steps as it goes, and backs out of those that fail."""
