"""A hand as its file states it: the fields that the arena reads, in the forms of real files."""

import difflib
from collections.abc import Iterator, Mapping
from functools import lru_cache
from typing import Annotated, Literal, TypeVar

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from arena._util.text import decode_text
from arena.errors import InputError, did_you_mean

MAX_NAME_LENGTH = 1000
T = TypeVar("T")
Amount = Annotated[float, Field(ge=0, le=1e27, allow_inf_nan=False)]
CardNames = list[str] | Literal[""] | None


class InvalidHand(InputError):
    """A hand that is unreadable, or that contradicts itself or the rules."""


class UnsupportedHand(InputError):
    """A hand that may be right, in a form of poker that the engine does not play."""


class _Part(BaseModel):
    model_config = ConfigDict(extra="allow", coerce_numbers_to_str=True)


class Player(_Part):
    id: int
    seat: int
    name: Annotated[str, Field(max_length=MAX_NAME_LENGTH)]
    starting_stack: Amount
    cards: CardNames = None  # not in the standard, but some sites put hole cards here


class Act(_Part):
    action: str
    action_number: int | None = None
    player_id: int | None = None
    amount: Amount | None = None
    is_allin: bool | None = None
    cards: CardNames = None


class Street(_Part):
    street: str
    cards: CardNames = None
    actions: list[Act]


class Win(_Part):
    player_id: int
    win_amount: Amount
    cashout_amount: Amount | None = None


class RecordedPot(_Part):
    amount: Amount
    rake: Amount | None = None
    jackpot: Amount | None = None
    player_wins: list[Win]


class BetLimit(_Part):
    bet_type: str
    bet_cap: Amount | None = None


class Record(_Part):
    game_number: str | None = None
    site_name: str | None = None
    table_name: str | None = None
    start_date_utc: str | None = None
    game_type: str
    bet_limit: BetLimit
    dealer_seat: int | None = None
    small_blind_amount: Amount | None = None
    big_blind_amount: Amount | None = None
    ante_amount: Amount | None = None
    players: list[Player]
    rounds: list[Street]
    pots: list[RecordedPot]


class _Wrapper(_Part):
    ohh: Record


def parse_record(text: bytes) -> Record:
    """Read one `{"ohh": ...}`. Keys that mean nothing here pass, unless they look misspelt."""
    try:
        record = _Wrapper.model_validate_json(text if text.isascii() else decode_text(text)).ohh
    except ValidationError as error:
        raise InvalidHand(_explain(error)) from None
    except InputError as error:
        raise InvalidHand(str(error)) from None
    for part in _parts(record):
        for key in part.__pydantic_extra__ or ():
            meant = _near_field(type(part), key[:100])
            if meant and meant not in part.model_fields_set:
                raise InvalidHand(f'unknown key "{key:.80}": did you mean "{meant}"?')
    return record


def _parts(record: Record) -> Iterator[_Part]:
    yield from (record, record.bet_limit, *record.players, *record.rounds, *record.pots)
    for street in record.rounds:
        yield from street.actions


@lru_cache(maxsize=1024)
def _near_field(part: type[_Part], key: str) -> str | None:
    return next(iter(difflib.get_close_matches(key.lower(), part.model_fields, 1, 0.8)), None)


def _explain(error: ValidationError) -> str:
    problem = error.errors()[0]
    if problem["type"] == "json_invalid":
        return f"not valid JSON: {problem['msg'].removeprefix('Invalid JSON: ')} of the hand"
    steps = [at for at in problem["loc"] if at != "list[str]"]
    place = "".join(f"[{at}]" if isinstance(at, int) else f".{at}" for at in steps)[1:]
    if problem["type"] != "missing":
        return f"{place}: {problem['msg']}, not {problem['input']!r:.60}"
    keys = {key[:100].lower(): key for key in [*problem["input"]][:100]}
    for near in difflib.get_close_matches(str(steps[-1]), keys, 1, 0.65):
        return f'{place} is missing: did you mean "{steps[-1]}" by the key "{keys[near]:.80}"?'
    return f"{place} is missing"


class Vocabulary(dict[str, T]):
    """The values of one field. Letter case, spaces and punctuation make no difference."""

    def __init__(self, field: str, meanings: Mapping[str, T]) -> None:
        super().__init__(meanings)
        self._field = field
        self._by_letters = {_letters(word): meaning for word, meaning in meanings.items()}

    def __missing__(self, word: str) -> T:
        if _letters(word) not in self._by_letters:
            raise InvalidHand(f'unknown {self._field} "{word:.80}": {did_you_mean(word, self)}')
        return self._by_letters[_letters(word)]


def _letters(word: str) -> str:
    return "".join(filter(str.isalnum, word.lower()))


def amount_text(amount: float) -> str:
    return f"{amount:,.12g}"
