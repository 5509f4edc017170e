"""The shipped agents."""

from typing import TYPE_CHECKING

from arena.lazy import lazy_exports

_HOMES = {
    "AllInAgent": "arena.agents.all_in",
    "BlueprintAgent": "arena.agents.blueprint",
    "CallingAgent": "arena.agents.calling",
    "FoldingAgent": "arena.agents.folding",
    "PotControlAgent": "arena.agents.pot_control",
    "PushFoldAgent": "arena.agents.push_fold",
    "RandomAgent": "arena.agents.random_play",
    "ReplayAgent": "arena.agents.replay",
}

if TYPE_CHECKING:
    from arena.agents.all_in import AllInAgent as AllInAgent
    from arena.agents.blueprint import BlueprintAgent as BlueprintAgent
    from arena.agents.calling import CallingAgent as CallingAgent
    from arena.agents.folding import FoldingAgent as FoldingAgent
    from arena.agents.pot_control import PotControlAgent as PotControlAgent
    from arena.agents.push_fold import PushFoldAgent as PushFoldAgent
    from arena.agents.random_play import RandomAgent as RandomAgent
    from arena.agents.replay import ReplayAgent as ReplayAgent
else:
    __all__ = sorted(_HOMES)
    __getattr__ = lazy_exports(__name__, _HOMES)
