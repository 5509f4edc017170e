"""The events that historians are told, under their public name."""

from arena.simulation.events import (
    Award,
    BoardCard,
    Event,
    FailedAction,
    ForcedBet,
    GameStart,
    HoleCards,
    PlayedAction,
    PlayerSit,
    ReturnedBet,
    RoundAdvance,
)

__all__ = [
    "Award",
    "BoardCard",
    "Event",
    "FailedAction",
    "ForcedBet",
    "GameStart",
    "HoleCards",
    "PlayedAction",
    "PlayerSit",
    "ReturnedBet",
    "RoundAdvance",
]
