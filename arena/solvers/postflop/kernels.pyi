"""Only for other Cython modules: see kernels.pxd."""

LANES: int
NO_CARD: int
