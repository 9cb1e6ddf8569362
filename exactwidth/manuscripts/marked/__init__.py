"""The marked displays of a manuscript as steps for an audit, and markers for the others."""
