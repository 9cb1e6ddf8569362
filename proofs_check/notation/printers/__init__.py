"""Terms to plain text, Unicode, LaTeX and MathML."""
