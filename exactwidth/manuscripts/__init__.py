"""LaTeX manuscripts: the displays that are marked as steps, and markers for those that are not."""
