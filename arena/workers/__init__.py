"""How hands get played: in this process, on worker processes or on Dask."""
