"""An async no-limit hold'em arena."""

from typing import TYPE_CHECKING

from arena.lazy import lazy_exports

__version__ = "1.0.0"

_HOMES = {
    "Action": "arena.game.actions",
    "Agent": "arena.game.agent",
    "AllIn": "arena.game.actions",
    "Bet": "arena.game.actions",
    "Call": "arena.game.actions",
    "Card": "arena.cards.card",
    "Correction": "arena.game.records",
    "Deal": "arena.game.deal",
    "Fold": "arena.game.actions",
    "GameState": "arena.game.state",
    "Historian": "arena.game.historian",
    "HoldemSimulation": "arena.game.simulation",
    "InputError": "arena.errors",
    "Kind": "arena.game.records",
    "Move": "arena.game.records",
    "Pot": "arena.game.records",
    "Round": "arena.game.records",
    "RunError": "arena.errors",
    "evaluate": "arena.cards.evaluator",
    "events": "arena.game.narration",
    "load_agent": "arena.agents.loading",
    "load_field": "arena.agents.loading",
    "parse_cards": "arena.cards.card",
}

if TYPE_CHECKING:
    from arena.agents.loading import load_agent as load_agent
    from arena.agents.loading import load_field as load_field
    from arena.cards.card import Card as Card
    from arena.cards.card import parse_cards as parse_cards
    from arena.cards.evaluator import evaluate as evaluate
    from arena.errors import InputError as InputError
    from arena.errors import RunError as RunError
    from arena.game import events as events
    from arena.game.actions import Action as Action
    from arena.game.actions import AllIn as AllIn
    from arena.game.actions import Bet as Bet
    from arena.game.actions import Call as Call
    from arena.game.actions import Fold as Fold
    from arena.game.agent import Agent as Agent
    from arena.game.deal import Deal as Deal
    from arena.game.historian import Historian as Historian
    from arena.game.records import Correction as Correction
    from arena.game.records import Kind as Kind
    from arena.game.records import Move as Move
    from arena.game.records import Pot as Pot
    from arena.game.records import Round as Round
    from arena.game.simulation import HoldemSimulation as HoldemSimulation
    from arena.game.state import GameState as GameState
else:
    __all__ = sorted(_HOMES)
    __getattr__ = lazy_exports(__name__, _HOMES)
