"""The job of `--replay`: play one hand of a run again."""

from collections.abc import Sequence
from typing import NamedTuple

from arena.agents.config import AgentConfig
from arena.game.state import GameState
from arena.runs.schedule import Schedule
from arena.simulation.notes import Notes
from arena.workers.job import Job, PlayOptions, Runner, Seating


class ReplayedHand(NamedTuple):
    final: GameState
    names: list[str]  # by seat
    notes: Notes | None


class ReplayJob(Job[ReplayedHand]):
    """Its chunk is a hand's id."""

    def __init__(
        self, configs: Sequence[AgentConfig], play_options: PlayOptions, schedule: Schedule
    ) -> None:
        super().__init__(configs, play_options)
        self.schedule = schedule

    async def play(self, chunk: int, runner: Runner) -> ReplayedHand:
        played = []

        def record(final: GameState, seating: Seating, hand_id: int, seed: int) -> None:
            names = [self.names[number] for number in seating]
            played.append(ReplayedHand(final, names, runner.notes))
            if hand_id != chunk:
                runner.forget_faults()

        await runner.play([self.schedule.leading_to(chunk)], record)
        return played[-1]
