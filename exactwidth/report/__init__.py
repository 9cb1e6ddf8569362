"""Results as people and programs read them: terminal, JSON, HTML, LaTeX and plots."""
