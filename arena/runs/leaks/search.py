"""Tries the other actions at each of the bot's decisions in a hand."""

from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass

from arena.game.actions import Action
from arena.runs.leaks.changes import SITUATION_OF, Advice, Change, action_instead
from arena.runs.leaks.decisions import Did
from arena.runs.leaks.learners import Learner
from arena.runs.leaks.playing import Choice, Dealer, Played, Player, first_change
from arena.runs.leaks.samples import Samples, Trial, group_of, in_units


@dataclass(frozen=True)
class Search:
    """One round of a search.

    An action before the flop is judged as if the bot followed `postflop_advice`. Otherwise a bot
    that misplays good hands later would be told to fold them. With None, none is judged yet.
    """

    settled: frozenset[Trial] = frozenset()  # what is no longer tried
    postflop_advice: Sequence[Change] | None = None


class Searcher:
    def __init__(self, search: Search, samples: Samples) -> None:
        self._search, self._samples = search, samples
        self._advice = Advice(search.postflop_advice) if search.postflop_advice else None

    async def try_other_actions(
        self, dealer: Dealer, players: list[Player], learners: dict[int, Learner]
    ) -> None:
        """`learners` are those of the players that are stateful, by seat."""
        stand_ins = dealer.stand_ins(players)
        await dealer.play_as_usual(stand_ins)

        def replay(advice: Advice | None, branch: Choice) -> Awaitable[Played]:
            if not learners:
                return dealer.play(stand_ins, advice, branch)
            copies = [
                learners[seat].for_replay() if seat in learners else player
                for seat, player in enumerate(players)
            ]
            return dealer.play(dealer.stand_ins(copies), advice, branch)

        advised = dealer.usual
        if self._advice and (branch := first_change(self._advice, dealer.choices)):
            advised = await replay(self._advice, branch)
        for choice in dealer.choices:
            self._samples.seen[choice.decision] += 1
            if choice.decision.street:
                await self._try(dealer, choice, replay, None, dealer.usual.worth)
            elif self._search.postflop_advice is not None:
                await self._try(dealer, choice, replay, self._advice, advised.worth)

    async def _try(
        self,
        dealer: Dealer,
        choice: Choice,
        replay: Callable[[Advice | None, Choice], Awaitable[Played]],
        advice: Advice | None,
        to_beat: float,
    ) -> None:
        turn, state, _, decision = choice
        group = group_of(decision)
        worths: dict[Action, float] = {}  # with short stacks, several sizes come to the same
        for other in SITUATION_OF[decision.faced].alternatives:
            if other == decision.did or (group, other) in self._search.settled:
                continue
            action = action_instead(state, decision, other)
            if action is None:
                worth = to_beat
            elif other == Did.FOLD:
                worth = dealer.worth_of_folding(choice)
            elif action in worths:
                worth = worths[action]
            else:
                played = await replay(advice, Choice(turn, state, action, decision))
                worth = worths[action] = played.worth
            self._samples.gains[Trial(decision, other)].add(in_units(worth - to_beat))
