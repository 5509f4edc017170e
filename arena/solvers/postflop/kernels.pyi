"""Only for other Cython modules: see kernels.pxd."""
