"""Results as terminal text, Markdown, pictures and HTML."""
