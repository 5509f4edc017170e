"""Plays one hand: agents, historians and their events, timers and batching."""
