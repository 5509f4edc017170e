"""The forced bets and the actions of a PHH hand. Each `hand` is the parser's struct of fields."""

import re
from functools import lru_cache

from arena.histories.parsed_hand import (
    STREET_NAMES, UNFINISHED, Action, InvalidHand, Street, UnsupportedHand, board_streets,
    exact_sum, split_cards,
)

cdef object NUMBER = re.compile(r"[0-9]{1,28}(?:\.[0-9]*)?(?:e[-+]?[0-9]{1,2})?", re.IGNORECASE)
cdef object PLAYER = re.compile(r"p([0-9]{1,3})", re.IGNORECASE)
cdef str NOTHING = "nothing", DEAL_BOARD = "deal board"  # verbs that give no `Action`
cdef Py_ssize_t SHORT_TEXT = 40  # an action is remembered up to this length


cdef list posting_order(int players):
    """The player that each entry of `antes` and `blinds_or_straddles` belongs to."""
    return [1, 0] if players == 2 else list(range(players))


def big_blind_of(hand, bint is_ours):
    """The larger of the first two blinds, which need not be the least bet.

    The arena writes the big blind as `min_bet`, since its second blind may hold a straddle.
    """
    min_bet, stacks = hand.min_bet or 0, hand.starting_stacks
    cdef list order = posting_order(len(stacks))
    cdef list amounts = hand.blinds_or_straddles or []
    cdef list places = [place for place, amount in enumerate(amounts) if amount > 0]
    if not places:
        return min_bet
    last = places[:2][-1]
    larger, stack = max(amounts[places[0]], amounts[last]), stacks[order[last]]
    blind, ante = amounts[last], hand.antes[last]
    is_cut_to_stack = stack == blind or (ante and stack == exact_sum(blind, ante))
    has_only_small_blind = len(places) == 1 and min(stacks[:2]) <= max(hand.antes)
    if is_cut_to_stack or has_only_small_blind:
        return max(larger, min_bet)
    return min(larger, min_bet) if is_ours else larger


cdef int post(list posts, list left, str verb, int player, amount) except -1:
    """Cut to what is `left` of the player's stack."""
    if amount := min(amount, left[player]):
        posts.append(Action(verb, player, amount))
        left[player] = exact_sum(left[player], -amount)


def forced_bets(hand, big_blind):
    """The posts, cut to the stacks, and the small blind. A negative blind is an extra one."""
    cdef list left = list(hand.starting_stacks), order = posting_order(len(left))
    cdef list posts = [Action("Add to Pot", None, hand.house_chips)] if hand.house_chips else []
    if any(hand.antes):
        antes = dict(zip(order, hand.antes))
        is_dead = not hand.ante_trimming_status and any([antes[n] > left[n] for n in order])
        for player in order:
            post(posts, left, "Post Dead Ante" if is_dead else "Post Ante", player, antes[player])
    cdef dict bets = dict(zip(order, hand.blinds_or_straddles or ()))
    cdef list blinds = [player for player, amount in bets.items() if 0 < amount <= big_blind]
    cdef list straddlers = [player for player, amount in bets.items() if amount > big_blind]
    straddlers.sort(key=bets.__getitem__)
    small_blind = 0.0
    if blinds and (len(blinds) > 1 or bets[blinds[0]] < min(big_blind, left[blinds[0]])):
        player = blinds.pop(0)
        small_blind = bets[player]
        post(posts, left, "Post SB", player, small_blind)
    if blinds:
        player = blinds.pop(0)
        post(posts, left, "Post BB", player, bets[player])
    elif straddlers:  # the big blind has straddled
        post(posts, left, "Post BB", straddlers[0], big_blind)
        bets[straddlers[0]] = exact_sum(bets[straddlers[0]], -big_blind)
    for player in blinds + [player for player in bets if bets[player] < 0]:
        post(posts, left, "Post Extra Blind", player, abs(bets[player]))
    for player in straddlers:
        post(posts, left, "Straddle", player, bets[player])
    return posts, small_blind


def streets_of(hand, list posts, bint strict):
    cdef list streets = [Street("Preflop", posts)], actions = posts, board = []
    cdef Py_ssize_t bet_on = 0
    cdef str text
    count = len(hand.starting_stacks)
    for number, text in enumerate(hand.actions):
        said = _read_usual_action(text) if len(text) < SHORT_TEXT else _read_action(text)
        if said is None:
            if strict:
                raise InvalidHand(f'actions[{number}]: "{text:.80}" is not an action of this game')
            actions.append(Action(text, action_number=number))
            continue
        verb, player, amount, cards = said
        if verb is DEAL_BOARD:
            for card in cards:
                board.append(card)
                if 3 <= len(board) <= 5:
                    actions, new = [], board[0 if len(board) == 3 else -1:]
                    streets.append(Street(STREET_NAMES[len(board) - 2], actions, new))
        elif verb is not NOTHING:
            if cards is None:
                bet_on = len(board)
            shown = None if cards is None else list(cards)
            actions.append(Action(verb, _player(player, count), amount, None, shown, number))
    if len(board) in (1, 2) and strict:
        if bet_on < len(board):
            raise UnsupportedHand(UNFINISHED)
        raise InvalidHand(f"Flop adds 3 card(s), not {len(board)}")
    size = max(5 - bet_on, 1)  # what each further run deals
    further = [board[start:start + size] for start in range(5, min(len(board), 25), size)]
    further += [split_cards(other) for other in hand.other_boards[:4]]
    return streets + [street for cards in further for street in board_streets(cards)]


def _read_action(str text):
    """Its verb, player, amount and cards; or None if it is no action of this game."""
    cdef list words = text.partition("#")[0].lower().split()
    if not words:
        return NOTHING, None, None, None
    if words[:2] == ["d", "db"]:
        return DEAL_BOARD, None, None, cards_in(words[2:])
    if words[:2] == ["d", "dh"] and len(words) > 2:
        return "Dealt Cards", words[2], None, hole_cards_in(words[3:])
    player, rest = words[0], words[1:]
    if rest[:1] == ["sm"]:
        return "Shows Cards" if rest[1:] else "Mucks Cards", player, None, hole_cards_in(rest[1:])
    if rest == ["f"] or rest == ["cc"]:
        return "Fold" if rest == ["f"] else "Call", player, None, None
    if len(rest) == 2 and rest[0] == "cbr" and NUMBER.fullmatch(rest[1]) and float(rest[1]) <= 1e27:
        return "Raise", player, float(rest[1]), None
    return None


_read_usual_action = lru_cache(maxsize=1 << 15)(_read_action)


@lru_cache(maxsize=256)
def _player(word, count):
    if not ((found := PLAYER.fullmatch(word)) and 1 <= int(found[1]) <= count):
        raise InvalidHand(f'"{word:.80}" is not a player from p1 to p{count}')
    return int(found[1]) - 1


cdef tuple cards_in(list words):
    return tuple([card.capitalize() for card in split_cards("".join(words))])


cdef tuple hole_cards_in(list words):
    return () if words == ["-"] else cards_in(words)
