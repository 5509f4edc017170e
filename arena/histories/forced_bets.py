"""Works out what each of a site's forced bets is, and checks it against the table's stakes.

Histories call a returning player's posts "small blind" and "big blind" too, so the seats decide.
"""

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import chain, islice, product
from typing import NamedTuple

from arena.game.records import Kind
from arena.histories.parsed_hand import UnsupportedHand, amount_text
from arena.histories.steps import Step, Steps

_ANTES = (Kind.ANTE, Kind.BIG_BLIND_ANTE)
_MAX_READINGS = 32


class Post(NamedTuple):
    seat: int
    kind: Kind
    amount: float


class ForcedBets:
    """One hand's forced bets. Amounts within `tolerance` are equal."""

    def __init__(self, steps: Steps, seats: list[int], button: int, tolerance: float) -> None:
        self._steps, self._seats, self._tolerance = steps, seats, tolerance
        self._forced = [step for step in steps.forced if step.amount]
        self._kinds = {step: step.kind for step in self._forced}
        self._due: dict[Step, float] = {}
        self._paid = dict.fromkeys(seats, 0.0)
        for step in self._forced:
            self._paid[step.seat] += step.amount
        self.ante = self.big_blind_ante = self.small_blind = self.big_blind = 0.0
        self.small_blind_seat: int | None = None
        self.big_blind_seat: int | None = None
        self.button = self._true_button(button)
        self._find_blinds(self.button)
        self._find_antes()
        self._check_amounts()

    def readings(self) -> Iterator[list[Post]]:
        """What the posts may have been, the likeliest first. Each list has its antes first."""
        turns = self._turns_to_fold()
        for choice in self._choices():
            posts = list(chain.from_iterable(choice))
            if self.big_blind_seat is not None and not self._of_kind(Kind.BIG_BLIND):
                posts.append(Post(self.big_blind_seat, Kind.BIG_BLIND, 0))
            posts.sort(key=lambda post: post.kind not in _ANTES)
            if turns:
                yield posts + turns
            yield posts

    def _choices(self) -> Iterator[Sequence[list[Post]]]:
        """A meaning for each post. With many posts there are too many choices to try them all."""
        meanings = list(map(self._meanings, self._forced))
        yield from islice(product(*meanings), _MAX_READINGS)
        yield [max(each, key=self._full_live_blinds) for each in meanings]

    def _full_live_blinds(self, posts: list[Post]) -> int:
        return sum(
            post.kind is Kind.POSTED_BLIND and abs(post.amount - self.big_blind) <= self._tolerance
            for post in posts
        )

    def _turns_to_fold(self) -> list[Post]:
        """PokerStars folds a player who is sitting out, even one who is all-in from a forced bet.

        The engine gives such a seat a turn if it posts a dead blind of nothing.
        """
        stacks, tolerance = self._steps.stacks, self._tolerance
        all_in = [seat for seat, paid in self._paid.items() if paid >= stacks[seat] - tolerance]
        if not all_in:
            return []
        folded = {step.seat for step in self._steps.decisions if step.kind is Kind.FOLD}
        return [Post(seat, Kind.DEAD_BLIND, 0) for seat in all_in if seat in folded]

    def _of_kind(self, kind: Kind) -> list[Step]:
        return [step for step in self._forced if step.kind is kind]

    def _true_button(self, button: int) -> int:
        """Converters that are not told where a dead button lies name an empty seat, or seat 1."""
        steps, seats = self._steps, self._seats
        smalls, bigs = self._of_kind(Kind.SMALL_BLIND), self._of_kind(Kind.BIG_BLIND)
        if len(seats) == 2 or not bigs:
            return button
        # The table's own small blind is posted before the big blind, and a dead one after it.
        has_small = smalls and self._forced.index(smalls[0]) < self._forced.index(bigs[0])
        first = smalls[0] if has_small else bigs[0]
        if any(self._place(step, button) > self._place(first, button) for step in bigs):
            return button
        if not has_small and any(step.seat != button for step in bigs):
            return button
        number = steps.hand.dealer_seat
        if number != 1 and number == steps.seat_numbers[button]:
            raise steps.blame(first, f"that is not due, with {steps.names[button]} on the button")
        return seats[seats.index(first.seat) - 1]

    def _place(self, step: Step, button: int) -> int:
        """0 on the button's left."""
        return (step.seat - button - 1) % len(self._steps.names)

    def _find_blinds(self, button: int) -> None:
        steps, hand, heads_up = self._steps, self._steps.hand, len(self._seats) == 2
        smalls, bigs = self._of_kind(Kind.SMALL_BLIND), self._of_kind(Kind.BIG_BLIND)
        self.big_blind = hand.big_blind or steps.largest_post(Kind.BIG_BLIND)
        if not bigs:
            self._do_without_big_blind(button, smalls)
            return

        place = partial(self._place, button=button)
        small = smalls[0] if smalls and heads_up else None
        big = bigs[0] if heads_up else min(bigs, key=lambda step: step.seat == button)
        if smalls and not heads_up:
            nearest = min(smalls, key=place)
            if later := [step for step in bigs if place(step) > place(nearest)]:
                small, big = nearest, min(later, key=place)
        self._kinds |= {step: Kind.DEAD_BLIND for step in smalls if step is not small}
        if small:
            self._set_small_blind(small)
        if hand.info.tournament:
            self._take_level_from_posts(small, big)
        elif not hand.big_blind and not self._is_all_in(big):
            self.big_blind = big.amount
        self.big_blind_seat, self._due[big] = big.seat, self.big_blind
        for step in bigs:
            if step is not big:
                # Some sites write a straddle as a second, larger big blind.
                is_larger = step.amount > self.big_blind + self._tolerance
                self._kinds[step] = Kind.STRADDLE if is_larger else Kind.POSTED_BLIND

    def _is_all_in(self, step: Step) -> bool:
        """Whether the seat's forced bets are all that it has, or all that anyone could match."""
        stacks = self._steps.stacks
        deepest = max(stacks[seat] for seat in self._seats if seat != step.seat)
        return self._paid[step.seat] >= min(stacks[step.seat], deepest) - self._tolerance

    def _may_be_cut(self, step: Step) -> bool:
        """Whether a blind may have been cut to the seat's stack, or to its deepest opponent's."""
        stacks, paid = self._steps.stacks, self._paid[step.seat]
        deepest = max(stacks[seat] for seat in self._seats if seat != step.seat)
        return paid >= stacks[step.seat] - self._tolerance or abs(paid - deepest) <= self._tolerance

    def _take_level_from_posts(self, small: Step | None, big: Step) -> None:
        """GGPoker's header can name the next level while the hand is played at the last one."""
        if not self._may_be_cut(big):
            scale = big.amount / self.big_blind
            self.big_blind = big.amount
        elif small and not self._may_be_cut(small):
            scale = small.amount / self.small_blind
            self.big_blind = round(self.big_blind * scale, 8)
        else:
            return
        if small and scale != 1:
            is_short = self._may_be_cut(small)
            self.small_blind = round(self.small_blind * scale, 8) if is_short else small.amount
            self._due[small] = self.small_blind

    def _do_without_big_blind(self, button: int, smalls: list[Step]) -> None:
        """Either an ante took the big blind's last chip, or it is a bomb pot, with antes only."""
        steps, seats = self._steps, self._seats
        antes = [step for step in self._forced if step.kind in _ANTES]
        spent = {s.seat for s in antes if s.amount >= steps.stacks[s.seat] - self._tolerance}
        start = seats.index(smalls[0].seat if smalls else button)
        places = (1,) if smalls or len(seats) == 2 else (2, 1)
        blinds = [seats[(start + place) % len(seats)] for place in places]
        bets_early = any(not s.street and s.kind is not Kind.CHECK for s in steps.decisions)
        is_bomb_pot = antes and antes == self._forced and not bets_early
        if not is_bomb_pot:
            self.big_blind_seat = next((seat for seat in blinds if seat in spent), None)
        if not self.big_blind or (self.big_blind_seat is None and not is_bomb_pot):
            raise UnsupportedHand("no big blind")
        if smalls:
            self._set_small_blind(smalls[0])

    def _set_small_blind(self, step: Step) -> None:
        self.small_blind = self._due[step] = self._steps.hand.small_blind or step.amount
        self.small_blind_seat = step.seat

    def _find_antes(self) -> None:
        """An ante that everyone pays counts towards side pots. Any other goes to the main pot."""
        antes = self._of_kind(Kind.ANTE)
        firsts = {step.seat: step for step in reversed(antes)}
        stated = self._steps.hand.ante
        ante = stated or max([step.amount for step in firsts.values()], default=0)
        if len(firsts) == len(self._seats) and (
            stated
            or all(
                step.amount >= min(ante, self._steps.stacks[seat]) - self._tolerance
                for seat, step in firsts.items()
            )
        ):
            self.ante = ante
            self._due |= dict.fromkeys(firsts.values(), ante)
        dead = [step for step in antes if step not in self._due]
        self._kinds |= dict.fromkeys(dead, Kind.BIG_BLIND_ANTE)
        if [step.seat for step in dead] == [self.big_blind_seat]:
            self.big_blind_ante = dead[0].amount

    def _check_amounts(self) -> None:
        steps, tolerance, paid = self._steps, self._tolerance, self._paid
        for step in self._forced:
            stack = steps.stacks[step.seat]
            if paid[step.seat] > stack + tolerance:
                raise steps.blame(step, f"the stack is only {amount_text(stack)}")
            due = self._due.get(step, step.amount)
            if not step.all_in and abs(step.amount - due) <= tolerance:
                continue
            is_all = self._is_all_in(step)
            if step.amount > due + tolerance or (step.amount < due - tolerance and not is_all):
                raise steps.blame(step, f"the amount due is {amount_text(due)}")
            if not is_all:
                raise steps.blame(step, "it is marked all-in, but chips are left")

    def _meanings(self, step: Step) -> list[list[Post]]:
        """Histories often mislabel how much of a returning player's post is live.

        The amounts that follow tell, so the replay tries each meaning, the label's own first.
        """
        kind = self._kinds[step]
        as_labelled = [Post(step.seat, kind, step.amount)]
        if kind not in (Kind.DEAD_BLIND, Kind.POSTED_BLIND):
            return [as_labelled]
        other = Kind.POSTED_BLIND if kind is Kind.DEAD_BLIND else Kind.DEAD_BLIND
        meanings = [as_labelled, [Post(step.seat, other, step.amount)]]
        excess = step.amount - self.big_blind
        if excess > self._tolerance and self._is_only_blind(step):
            both_blinds = [
                Post(step.seat, Kind.DEAD_BLIND, excess),
                Post(step.seat, Kind.POSTED_BLIND, self.big_blind),
            ]
            meanings.insert(0 if kind is Kind.DEAD_BLIND else 1, both_blinds)
        return meanings

    def _is_only_blind(self, step: Step) -> bool:
        return [s for s in self._forced if s.seat == step.seat and s.kind not in _ANTES] == [step]
