"""python -m publish: check the Python version, set up .venv, and run a command in it.

This file must parse on any Python 3, so that an old one gets the message below.
"""

import subprocess
import sys

OLDEST, NEWEST = (3, 11), (3, 13)  # the versions for which every pin has a wheel


def main() -> int:
    if not OLDEST <= sys.version_info[:2] <= NEWEST:
        message = (
            "error: the book needs Python {}.{} to {}.{}, and this is {}.{}. "
            "Install one and name it, as in: make book PYTHON=python3.12"
        )
        sys.exit(message.format(*OLDEST, *NEWEST, *sys.version_info[:2]))

    from publish.cli import environment

    environment.prepare()
    if not environment.is_active():
        command = [str(environment.PYTHON), "-m", "publish", *sys.argv[1:]]
        return subprocess.run(command).returncode

    from publish.cli.commands import run

    return run(sys.argv[1:])


if __name__ == "__main__":
    try:
        sys.exit(main())
    except KeyboardInterrupt:
        sys.exit(130)
