"""Natural deduction over terms beyond scalars, as docs/structured-certificates.md specifies it."""
