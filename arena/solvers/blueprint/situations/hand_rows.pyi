ROWS_PER_BUCKET: tuple[int, ...]
