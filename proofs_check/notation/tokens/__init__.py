"""Text to trees of tokens: `tex` cuts as TeX does, `latex` and `plain` make tokens, and `tree` nests them."""
