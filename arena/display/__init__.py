"""Output that any package may use: the terminal, grids of hands, and plots."""
