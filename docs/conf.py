"""Sphinx's settings. The site's source is the checkout, so links are the same as on GitHub."""

import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).with_name("_site")))

project = "holdem-arena"
extensions = ["myst_parser", "sphinx.ext.autodoc", "sphinx.ext.napoleon", "generated_pages"]

root_doc = "README"
include_patterns = ["README.md", "CHANGELOG.md", "CONTRIBUTING.md", "docs/**"]
myst_heading_anchors = 4
highlight_language = "text"
smartquotes = False  # or a flag's two hyphens would become a dash

default_role = "literal"  # docstrings mark code with single backticks
autodoc_inherit_docstrings = False  # a library's own are in another markup
autodoc_typehints = "none"
napoleon_use_ivar = True
add_module_names = False
toc_object_entries_show_parents = "hide"

html_theme = "furo"
html_title = project
html_copy_source = False
html_show_copyright = False
