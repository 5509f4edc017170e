"""Solvers: small games, push/fold, blueprints, search and best response."""
