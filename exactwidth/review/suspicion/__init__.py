"""The evidence that a link which fails is a slip, and not a step whose reason was missed."""
