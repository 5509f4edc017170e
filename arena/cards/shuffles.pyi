"""Used from Cython only: see shuffles.pxd."""
