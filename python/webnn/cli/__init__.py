"""The `webnn` command."""

import signal
import sys


def main() -> None:
    """Runs the command that `sys.argv` names, and exits."""
    try:
        from ._commands import run_app

        run_app()
    except KeyboardInterrupt:
        sys.exit(128 + signal.SIGINT)
