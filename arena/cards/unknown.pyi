from arena.cards.card import Cards

def equity_vs_unknown(
    hand: Cards, board: Cards = (), opponents: int = 1, trials: int = 1000
) -> float: ...
