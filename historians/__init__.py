"""The shipped historians."""
