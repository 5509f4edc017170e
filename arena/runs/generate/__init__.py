"""`generate`: write hands as a history, or their decisions as Parquet."""
