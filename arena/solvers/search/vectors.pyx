"""Gives Python the `BUCKETS` of vectors.pxd."""

assert sizeof(Vector) == BUCKETS * sizeof(float), "vectors.h is written for 32 buckets"
