from arena.game.bet_menu import BetMenu

class ActionMenu:
    def __init__(self, bets: BetMenu, call_enabled: bool, all_in: bool) -> None: ...
