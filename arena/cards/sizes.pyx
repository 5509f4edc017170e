"""How many hands and seats there are. sizes.pxd has the numbers, for Cython and for Python."""
