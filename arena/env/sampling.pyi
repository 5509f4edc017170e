"""No Python names: compiled modules use sampling.pxd."""
