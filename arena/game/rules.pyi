"""The rules have no Python names: compiled modules reach them through rules.pxd."""
