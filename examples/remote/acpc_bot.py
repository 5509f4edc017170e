"""An ACPC client for any table size: it raises with a pocket pair or an ace, and otherwise calls.

arena compare examples/configs examples/remote/acpc.json -n 20
"""

import re
import socket
import sys
from pathlib import Path

Game = dict[str, list[int]]


def read_game(path: str) -> Game:
    settings = (line.split("=") for line in Path(path).read_text().splitlines() if "=" in line)
    return {key.strip(): [int(word) for word in value.split()] for key, value in settings}


def to_act(game: Game, betting: str) -> int | None:
    """Whose turn it is. The dealer sends every state, so a client has to work that out."""
    stack, spent = game["stack"][0], list(game["blind"])
    live = set(range(len(spent)))
    for first, street in zip(game["firstPlayer"], betting.split("/"), strict=False):
        turn, due = first - 1, {player for player in live if spent[player] < stack}
        for action in re.findall(r"[fc]|r\d+", street):
            player = min(due, key=lambda other: (other - turn) % len(spent))
            if action == "f":
                live.remove(player)
            else:
                spent[player] = int(action[1:] or max(spent))
            if action[0] == "r":
                due = {other for other in live if spent[other] < stack}
            turn, due = player + 1, due - {player}
    if len(live) < 2 or not due:
        return None
    return min(due, key=lambda other: (other - turn) % len(spent))


def decide(game: Game, betting: str, hole: str) -> str:
    if "r" not in betting and (hole[0] == hole[2] or "A" in hole):
        return f"r{min(4 * max(game['blind']), game['stack'][0])}"  # the total for the whole hand
    return "c"


def main(game_file: str, host: str, port: str) -> None:
    game = read_game(game_file)
    with socket.create_connection((host, int(port))) as dealer:
        dealer.sendall(b"VERSION:2.0.0\r\n")
        for line in dealer.makefile():
            if line.startswith("MATCHSTATE:"):
                _, position, _, betting, cards = line.strip().split(":")
                if to_act(game, betting) == int(position):
                    hole = cards.split("/")[0].split("|")[int(position)]
                    dealer.sendall(f"{line.strip()}:{decide(game, betting, hole)}\r\n".encode())


if __name__ == "__main__":
    main(*sys.argv[1:])
