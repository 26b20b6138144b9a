"""The `scn` command."""

import signal
import sys

from scn import _core


def main() -> None:
    # Python would only take note of Ctrl-C, and act on it when the command had ended.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    sys.exit(_core.run_command(["scn", *sys.argv[1:]]))


if __name__ == "__main__":
    main()
