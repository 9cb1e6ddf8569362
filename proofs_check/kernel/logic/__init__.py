"""Natural deduction over terms beyond scalars, as docs/certificates.md specifies it."""
