"""Views of results: terminal, notebook, HTML, LaTeX and plots."""
