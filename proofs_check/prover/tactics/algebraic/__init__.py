"""Methods that use only ring laws, order and logic."""
