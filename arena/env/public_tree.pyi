"""No Python names: compiled modules use public_tree.pxd."""
