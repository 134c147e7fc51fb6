"""The `deosil` command, which is the same program as the one that cargo builds."""

import signal
import sys

from ._native import command


def main() -> None:
    # The command handles Ctrl-C itself.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    # `deosil web` starts workers, which must find this package and no file of the working folder in its place.
    again = f"import sys; sys.path[:] = {sys.path!a}; from deosil.__main__ import main; main()"
    sys.exit(command(["deosil", *sys.argv[1:]], [sys.executable, "-c", again]))


if __name__ == "__main__":
    main()
