"""Runs each bot in a process of its own, for `--isolate` and the league."""
