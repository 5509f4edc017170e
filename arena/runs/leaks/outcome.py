"""Turns what a finder has measured into a result."""

from arena.display.console import counted
from arena.game.replay import decisions
from arena.game.spots import spot_line
from arena.game.state import GameState
from arena.report.failures import FirstFailures
from arena.runs.leaks import words
from arena.runs.leaks.finder import LeakFinder
from arena.runs.leaks.gains import HandPair
from arena.runs.leaks.playing import BOT
from arena.runs.leaks.proposals import chances_in
from arena.runs.leaks.result import Gain, Leak, LeakExample, Leaks


def result_of(finder: LeakFinder, failures: FirstFailures) -> Leaks:
    setup, counts = finder.setup, finder.counts
    leaks = [_leak(finder, index) for index in finder.leaks()]
    together = _together(finder, leaks)
    return Leaks(
        name=setup.names[BOT],
        against=setup.names[BOT + 1 :],
        players=setup.stakes.max_players,
        seed=setup.seed,
        hands=counts.hands,
        calls=counts.calls,
        leaks=leaks,
        together=together,
        changes_measured=len(finder.changes),
        errors=counts.errors,
        corrections=counts.corrections,
        judged=not finder.bot_fails,
        remarks=_about_gains(leaks, together) + _about_agents(finder, failures),
        partial=not finder.is_finished,
    )


def _leak(finder: LeakFinder, index: int) -> Leak:
    change, gains = finder.changes[index], finder.gains[index]
    spans, chances = change.spans, chances_in(change.spans, finder.samples.seen)
    made = sum(times for decision, times in chances.items() if spans.did.holds(decision.did))
    return Leak(
        spot=words.spot_in_words(spans, finder.setup.stakes.max_players),
        streets=words.streets_of(spans),
        played=words.action_name(spans, spans.did.low),
        better=words.action_name(spans, change.better),
        habit=words.habit_in_words(spans, made / chances.total()),
        advice=words.advice_in_words(change),
        gain_bb_per_hand=gains.bb_per_hand,
        ci95=finder.interval_of(index),
        starting_hands=words.starting_hands_of(spans),
        percent_of_hands=100 * gains.changed / gains.hands,
        examples=[*map(_example, gains.examples)],
    )


def _example(pair: HandPair) -> LeakExample:
    usual, changed, seat = pair.usual.final, pair.changed.final, pair.seat
    # Without the players' names, which would only make the line longer.
    before, _ = decisions(GameState.from_bytes(usual.to_bytes()))[pair.turn]
    return LeakExample(
        hand=pair.hand_id,
        spot_line=spot_line(before.with_hands({seat: usual.hands[seat]})),
        played=words.move_in_words(usual.actions[pair.turn], usual.big_blind),
        better=words.move_in_words(changed.actions[pair.turn], usual.big_blind),
        played_profit_bb=usual.profits[seat] / usual.big_blind,
        better_profit_bb=changed.profits[seat] / usual.big_blind,
    )


def _together(finder: LeakFinder, leaks: list[Leak]) -> Gain | None:
    if finder.bot_fails or not finder.is_finished:
        return None
    if not leaks:
        return Gain(gain_bb_per_hand=0.0, ci95=(0.0, 0.0))
    if len(leaks) == 1:
        return Gain(gain_bb_per_hand=leaks[0].gain_bb_per_hand, ci95=leaks[0].ci95)
    return Gain(gain_bb_per_hand=finder.together.bb_per_hand, ci95=finder.interval_together())


def _about_gains(leaks: list[Leak], together: Gain | None) -> list[str]:
    if not leaks:
        return []
    said = [
        "The advice is against this field: other opponents may punish it. Each gain is that of "
        "one change alone, measured on new deals, with a 95% interval."
    ]
    if together and together.ci95 and together.ci95[1] < leaks[0].gain_bb_per_hand:
        said.append("The changes get in each other's way. Make the first, then search again.")
    return said


def _about_agents(finder: LeakFinder, failures: FirstFailures) -> list[str]:
    setup, counts = finder.setup, finder.counts
    name, said = setup.names[BOT], setup.notices_of_open_cards()
    if counts.errors:
        said.append(
            f"{name} failed {counts.errors:,} of {counted(counts.decisions, 'decision')}, first "
            f"with {failures.in_words(name)}"
        )
    elif name in failures:
        said.append(f"{name} failed to act in a replay, with {failures.in_words(name)}")
    said += [
        f"{other} failed to act, first with {failures.in_words(other)}"
        for other in setup.names[BOT + 1 :]
        if other in failures
    ]
    if counts.corrections:
        said.append(
            f"{counts.corrections:,} of its actions were illegal, and count as the rules corrected "
            "them. `arena compare` says which."
        )
    if finder.schedule.stateful:
        stretch = counted(finder.schedule.longest_block, "hand")
        said.append(
            f"Each instance of a stateful agent played {stretch} (--stretch). Every change was "
            "measured with instances of its own, so a gain includes how they adapt to it."
        )
    said += [
        f"{setup.names[number]} cannot be copied, so a spare instance played the search's replays "
        "and learnt from them. That may hide a leak, but changes no gain."
        for number in sorted(finder.uncopied)
    ]
    said += [
        f"{config.name} is sent each replay as a hand of its own. If it learns between hands, it "
        "has learnt from those too."
        for config in setup.configs
        if config.is_remote and config.type != "chat"
    ]
    return said
