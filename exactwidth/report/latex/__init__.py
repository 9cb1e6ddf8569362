"""Reports as paragraphs for a referee, which pdflatex compiles."""
