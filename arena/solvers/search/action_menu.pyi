from collections.abc import Iterable

class Menu:
    def __init__(
        self,
        call_enabled: bool,
        raise_mult: Iterable[float],
        pot_mult: Iterable[float],
        setup_shove: bool,
        all_in: bool,
    ) -> None: ...
