"""Compares the pots that a record pays with those that the engine pays."""

from collections.abc import Iterator
from itertools import islice, product

from arena.cards.evaluator import evaluate
from arena.game.state import GameState
from arena.histories.ohh.record import InvalidHand
from arena.histories.parsed_hand import ParsedHand
from arena.histories.seating import Scale

_MAX_GUESSES = 2000


def settle_as_recorded(
    outline: ParsedHand, state: GameState, scale: Scale
) -> tuple[GameState, list[float] | None]:
    """Finish a hand whose betting is over, and give what each seat was paid less than its award."""
    wins, rake = _recorded_wins(outline, state, scale)
    first_cause = None
    for final in [state] if state.is_complete else _showdowns(state, wins, scale):
        awards = [scale.chips(amount) for amount in final.winnings]
        if awards == wins:
            return final, None
        cause = _difference(outline, final, scale, wins, awards, rake)
        if cause is None:
            return final, [(due - win) * scale.chip for due, win in zip(awards, wins, strict=True)]
        first_cause = first_cause or cause
    raise InvalidHand(f"pots: {first_cause}")


def _recorded_wins(outline: ParsedHand, state: GameState, scale: Scale) -> tuple[list[int], int]:
    """Each seat's wins without any uncalled bet, and all that the house took."""
    wins, total = [0] * state.seats, 0
    for number, pot in enumerate(outline.record.pots):
        amount, shared = scale.chips(pot.amount), scale.chips(pot.rake)
        for win in pot.player_wins:
            wins[outline.seat(win.player_id)] += scale.chips(win.win_amount)
            shared += scale.chips(win.win_amount)
        # Sites differ on whether the rake includes the jackpot fee.
        if abs(amount - shared) > scale.noise and amount != shared + scale.chips(pot.jackpot):
            raise InvalidHand(
                f"pot {number} holds {scale.text(amount)}, "
                f"but its wins and rake come to {scale.text(shared)}"
            )
        total += amount
    rake, paid = total - sum(wins), [scale.chips(amount) for amount in state.paid]
    if abs(total - sum(paid)) <= scale.noise:
        return wins, rake
    uncalled = [-chips for chips in paid]
    for step in outline.forced + outline.decisions:
        uncalled[step.seat] += scale.chips(step.amount)
    if abs(total - sum(paid) - sum(uncalled)) > scale.noise:
        raise InvalidHand(
            f"the pots hold {scale.text(total)}, but the bets come to {scale.text(sum(paid))}"
        )
    return [win - back for win, back in zip(wins, uncalled, strict=True)], rake


def _difference(
    outline: ParsedHand,
    state: GameState,
    scale: Scale,
    wins: list[int],
    awards: list[int],
    rake: int,
) -> str | None:
    slack = [scale.noise] * state.seats
    for pot in state.pots:
        for seat, _ in pot.awards:
            slack[seat] += scale.odd_chip * (len(pot.awards) - 1)
    overpaid = (seat for seat, win in enumerate(wins) if win > awards[seat] + slack[seat])
    underpaid = (
        seat for seat, win in enumerate(wins) if win < max(awards[seat] - rake, 0) - slack[seat]
    )
    for seat in (*overpaid, *underpaid):
        name, win = outline.names[seat], scale.text(wins[seat])
        if seat not in state.in_hand:
            return f"{name} wins {win}, but is out of the hand"
        return f"{name} wins {win}, but the rules award {scale.text(awards[seat])}"
    return None


def _showdowns(state: GameState, wins: list[int], scale: Scale) -> Iterator[GameState]:
    """The ways to settle with hands unknown: each loses, unless the record has it win."""
    hands = state.hands
    shown = {seat: evaluate(hands[seat] + state.board) for seat in state.in_hand if hands[seat]}
    hidden_winners = [s for s in state.in_hand if s not in shown and wins[s] > scale.noise]
    # Leave room for every hidden winner above, between and below the hands that were shown.
    gap, order = len(hidden_winners) + 1, sorted(set(shown.values()))
    places = {seat: gap * (order.index(strength) + 1) for seat, strength in shown.items()}
    choices = range(gap * (len(order) + 1) - 1, 0, -1)
    for guess in islice(product(choices, repeat=len(hidden_winners)), _MAX_GUESSES):
        places.update(zip(hidden_winners, guess, strict=True))
        beaten = {s: 1 + sum(places[s] > other for other in places.values()) for s in places}
        yield state._nudge(sum(min(n, 15) << 4 * seat for seat, n in beaten.items())).advance()
