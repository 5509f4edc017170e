"""What many tables in flight gain: python benchmarks/concurrency.py

Waiting is timed by the clock, over the whole of `compare` on one worker, start-up included.
"""

import asyncio
import multiprocessing
import os
import time
from pathlib import Path

os.environ["OPENBLAS_NUM_THREADS"] = "1"  # as in a worker

from timing import versus

from arena import Agent, Call, compare

EXAMPLES = Path(__file__).resolve().parent.parent / "examples"
CALLING = EXAMPLES / "configs" / "calling.json"
WAIT = 0.05


class Waiting(Agent):
    async def act(self, hand_id, state):
        await asyncio.sleep(WAIT)
        return Call()


def serve_slowly(ports):
    async def answer(reader, writer):
        try:
            while head := (await reader.readuntil(b"\r\n\r\n")).lower():
                await reader.readexactly(int(head.split(b"content-length:")[1].split()[0]))
                await asyncio.sleep(WAIT)
                writer.write(b'HTTP/1.1 200 OK\r\nContent-Length: 17\r\n\r\n{"action":"call"}')
        except asyncio.IncompleteReadError:
            writer.close()

    async def serve():
        server = await asyncio.start_server(answer, "127.0.0.1", 0, backlog=1024)
        ports.put(server.sockets[0].getsockname()[1])
        await server.serve_forever()

    asyncio.run(serve())


def hands(bot, games, **options):
    return compare(bot, CALLING, num_games=games, seed=1, strict=True, **options).hands


def hands_a_second(bot, games, concurrency):
    started = time.monotonic()
    return hands(bot, games, concurrency=concurrency, workers=1) / (time.monotonic() - started)


def row(label, ours, serial, target):
    print(f"{label:<44} {ours:>13,.0f} / {serial:>11,.1f} = {ours / serial:7.2f}  ({target})")


def main():
    print("hands a second in two seatings, against --concurrency 1")
    serial = hands_a_second(Waiting, 100, 1)
    row("50 ms bot, --concurrency 200", hands_a_second(Waiting, 1000, 200), serial, "at least 50")
    row("50 ms bot, default", hands_a_second(Waiting, 1000, None), serial, "32 tables")

    ports = multiprocessing.Queue()
    server = multiprocessing.Process(target=serve_slowly, args=(ports,), daemon=True)
    server.start()
    http = {"type": "http", "url": f"http://127.0.0.1:{ports.get()}"}
    serial = hands_a_second(http, 50, 1)
    row("50 ms server, --concurrency 200", hands_a_second(http, 1000, 200), serial, "no aim")

    print("hands a CPU-second")
    versus(
        "never waits: --concurrency 200 against 1",
        lambda: hands(CALLING, 50_000, concurrency=200, workers=0),
        lambda: hands(CALLING, 50_000, concurrency=1, workers=0),
        "1",
    )
    versus(
        "HTTP client against the same bot in process",
        lambda: hands(http, 300, concurrency=200, workers=0),
        lambda: hands(Waiting, 300, concurrency=200, workers=0),
        "no aim",
    )
    network = EXAMPLES / "bots" / "batched_network.py"
    for tables in (32, 256):
        versus(
            f"network in batches, {tables} tables against 1",
            lambda tables=tables: hands(network, 3000, concurrency=tables, workers=0),
            lambda: hands(network, 500, concurrency=1, workers=0),
            "no aim",
        )


if __name__ == "__main__":
    main()
