"""The first moments of a confined program: confines this process, and becomes the program."""

import json
import os
import signal
import socket
import sys

from arena.confinement.barriers import confine
from arena.confinement.policy import Policy


def main() -> None:
    channel_number, *command = sys.argv[1:]
    with socket.socket(fileno=int(channel_number)) as channel:
        with channel.makefile("rb") as messages:
            policy = Policy(*json.loads(messages.readline()))
        try:
            listener = confine(policy, supervised=True)
            assert listener
            with listener:  # the program must not answer its own calls
                socket.send_fds(channel, [b"\0"], [listener.fileno()])
            for ignored_by_python in (signal.SIGPIPE, signal.SIGXFSZ):
                signal.signal(ignored_by_python, signal.SIG_DFL)
            channel.set_inheritable(False)  # it closes as the program starts
            os.execvp(command[0], command)
        except OSError as error:
            channel.sendall((error.strerror or str(error)).encode())
            sys.exit(1)


if __name__ == "__main__":
    main()
