"""`tournament`: rank a field by its prizes in many sit-and-gos."""
