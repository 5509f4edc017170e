"""Used from Cython only: see ranges.pxd."""
