"""Open Hand History: write, read and replay."""
