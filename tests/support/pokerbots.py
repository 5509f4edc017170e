"""Small bots that speak the protocol of MIT Pokerbots."""

import json
import sys

STAKES = "NUM_ROUNDS = 1000\nSTARTING_STACK = 500\nBIG_BLIND = 10\nSMALL_BLIND = 5\n"

# It checks or calls, unless `answers` gives another answer to the end of a message.
PLAYER = """
import json, os, socket, sys, time
answers, port = json.loads(sys.argv[1]), int(sys.argv[2])

def log(name, text):
    if os.environ.get("BOT_LOGS"):
        with open(os.path.join(os.environ["BOT_LOGS"], name), "a") as file:
            print(text, file=file)

log("pids", os.getpid())
engine = socket.create_connection(("localhost", port)).makefile("rw")
for line in engine:
    log("lines", line.strip())
    clauses = line.split()
    if clauses == ["Q"]:
        break
    owes = clauses[-1][0] in "RH"
    answer = answers.get(clauses[-1], answers.get(clauses[-1][0], "C" if owes else "K"))
    if answer == "exit":
        sys.exit(7)
    if answer == "hang":
        time.sleep(600)
    print(answer, file=engine, flush=True)
"""

PLAYER_IN_C = """
#include <arpa/inet.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include "skeleton/constants.h"

int main(int count, char **words) {
    struct sockaddr_in address = {AF_INET, htons(atoi(words[1])), {htonl(INADDR_LOOPBACK)}};
    int engine = socket(AF_INET, SOCK_STREAM, 0);
    if (connect(engine, (struct sockaddr *)&address, sizeof address)) return 1;
    FILE *lines = fdopen(engine, "r");
    char line[1000];
    while (fgets(line, sizeof line, lines) && line[0] != 'Q') {
        char last = strrchr(line, ' ')[1];
        if (write(engine, last == 'R' || last == 'H' ? "C\\n" : "K\\n", 2) < 0) return 1;
    }
}
"""


def write_bot(folder, files, run, build=()):
    files = files | {"commands.json": json.dumps({"build": list(build), "run": run})}
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)
    return folder


def python_bot(folder, answers=None, skeleton=STAKES, build=(), before=""):
    run = [sys.executable, "-S", "player.py", json.dumps(answers or {})]
    files = {"player.py": before + PLAYER, "skeleton/states.py": skeleton}
    return write_bot(folder, files, run, build)


def compiled_bot(folder, before_build=":"):
    constants = "".join(f"static const int {line};\n" for line in STAKES.splitlines())
    script = f"{before_build}\ncc -o bot main.c"
    files = {"main.c": PLAYER_IN_C, "skeleton/constants.h": constants, "build.sh": script}
    return write_bot(folder, files, ["./bot"], ["sh", "build.sh"])
