"""No-limit hold'em as a PettingZoo AEC environment. An episode is one hand."""

from typing import Any

import numpy as np

from arena.errors import InputError, import_extra

try:
    from gymnasium import spaces
    from gymnasium.utils import EzPickle
    from pettingzoo import AECEnv
    from pettingzoo.utils.wrappers import OrderEnforcingWrapper
except ImportError:
    import_extra("pettingzoo", "rl")  # says how to install it
    raise

from arena.env.spaces import (
    RENDER_MODES,
    checked_render_mode,
    observation_space,
    render,
    warn_of_no_render_mode,
)
from arena.env.tables import Tables
from arena.game.state import GameState

__all__ = ["env", "raw_env"]


def env(**options: Any) -> AECEnv:
    """The environment, with PettingZoo's checks on the order of calls. See `HoldemAECEnv`."""
    return OrderEnforcingWrapper(HoldemAECEnv(**options))


class HoldemAECEnv(AECEnv, EzPickle):  # type: ignore[misc]
    """`player_N` has seat N, and the button is drawn for each hand. It takes `Tables`' keywords."""

    metadata = {  # noqa: RUF012 (PettingZoo declares it)
        "name": "holdem_v0",
        "render_modes": RENDER_MODES,
        "render_fps": 1,
        "is_parallelizable": False,
    }

    def __init__(self, *, render_mode: str | None = None, **options: Any) -> None:
        EzPickle.__init__(self, render_mode=render_mode, **options)
        self.render_mode = checked_render_mode(render_mode)
        self._tables = Tables(1, **options)
        self.encoder = self._tables.encoder
        start = options.get("start")
        seats = range(self._tables.seats) if start is None else start.dealt_in
        self._seats = {f"player_{seat}": seat for seat in seats}
        self.possible_agents = list(self._seats)
        actions = len(self.encoder.actions)
        self.action_spaces = {agent: spaces.Discrete(actions) for agent in self._seats}
        self.observation_spaces = {
            agent: spaces.Dict(
                observation=observation_space(self.encoder),
                action_mask=spaces.Box(0, 1, (actions,), np.int8),
            )
            for agent in self._seats
        }

    def observation_space(self, agent: str) -> spaces.Space[Any]:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> spaces.Space[Any]:
        return self.action_spaces[agent]

    @property
    def game_state(self) -> GameState:
        """The hand as it stands, with every seat's cards."""
        return self._tables.final_state(0) or self._tables.state(0)

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        self._step = self._tables.reset(seed)
        self.agents = self.possible_agents.copy()
        self.agent_selection = f"player_{self._step.seats[0]}"
        self.rewards = dict.fromkeys(self.agents, 0.0)
        self._cumulative_rewards = dict.fromkeys(self.agents, 0.0)
        self.terminations = dict.fromkeys(self.agents, False)
        self.truncations = dict.fromkeys(self.agents, False)
        self.infos: dict[str, dict[str, Any]] = {agent: {} for agent in self.agents}

    def observe(self, agent: str) -> dict[str, Any]:
        step, seat = self._step, self._seats[agent]
        if seat == step.seats[0] and not step.done[0]:
            row, mask = step.observations[0].copy(), step.masks[0].astype(np.int8)
        else:
            row = self.encoder.observe(self.game_state, seat)
            mask = np.zeros(len(self.encoder.actions), np.int8)
        return {"observation": row, "action_mask": mask}

    def step(self, action: int | None) -> None:
        """A masked action raises InputError, and changes nothing."""
        if self.terminations[self.agent_selection]:
            self._was_dead_step(action)
            return
        if np.ndim(action) or action is None:  # type: ignore[arg-type]
            raise InputError(f"{self.agent_selection} must take one action, not {action!r}")
        step = self._step = self._tables.step([action])
        if step.done[0]:
            profits = step.rewards[0].tolist()
            self.rewards = {agent: profits[seat] for agent, seat in self._seats.items()}
            self.terminations = dict.fromkeys(self.agents, True)
            self._accumulate_rewards()
        else:
            self.agent_selection = f"player_{step.seats[0]}"
        if self.render_mode == "human":
            self.render()

    def render(self) -> str | None:
        if self.render_mode is None:
            warn_of_no_render_mode()
            return None
        return render(self.game_state, self.render_mode)

    def close(self) -> None:
        """There is nothing to release, but PettingZoo asks for this beside `render`."""


raw_env = HoldemAECEnv
