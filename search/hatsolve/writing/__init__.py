"""The document tree, and its renderings as text, LaTeX and HTML. Nothing here knows about games."""
