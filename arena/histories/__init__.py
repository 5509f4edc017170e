"""Hand histories: one parsed-hand model, its replay, and a subpackage per format."""
