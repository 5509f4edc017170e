"""The job of `generate`: play hands and encode them as Open Hand History."""

from collections.abc import Sequence
from operator import itemgetter

from arena.agents.config import AgentConfig
from arena.game.state import GameState
from arena.histories.ohh.writer import encode_hand
from arena.matches.schedule import RandomTables
from arena.workers.job import Job, PlayOptions
from arena.workers.table_runner import Seating, TableRunner

# A hand is some 2 kB. Small chunks reuse warm memory, but a cluster pays for each one.
CHUNK_HANDS, CLUSTER_CHUNK_HANDS = 300, 5000


class HistoryJob(Job[bytes]):
    def __init__(
        self, configs: Sequence[AgentConfig], play_options: PlayOptions, schedule: RandomTables
    ) -> None:
        super().__init__(configs, play_options)
        self.schedule = schedule

    async def play(self, chunk: range, runner: TableRunner) -> bytes:
        games, names, check = self.schedule.games_of(chunk), self.names, self.play_options.check
        lines, first = [b""] * len(games), self.schedule.skipped + games.start
        if check:
            from arena.histories.ohh.invariants import assert_valid_hand_history

        def record(final: GameState, seating: Seating, hand_id: int, seed: int) -> None:
            line = encode_hand(final, itemgetter(*seating)(names), hand_id + 1)
            if check:
                assert_valid_hand_history(line, final)
            lines[hand_id - first] = line

        await runner.play(self.schedule.sessions(chunk, self.play_options.tables), record)
        return b"".join(lines)
