"""What `exactwidth` uses of this package besides its public names. It may change between releases."""
