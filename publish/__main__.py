"""python -m publish: read the command, set up .venv, and run the command in it.

Until then it uses only the standard library of Python 3.7, so that an old Python can
start the one in .venv, or say what is needed.
"""

import signal
import subprocess
import sys

from publish.cli import environment
from publish.cli.arguments import parser


def main() -> int:
    arguments = parser().parse_args()
    environment.prepare(arguments.this_python)
    if not environment.is_active():
        command = [str(environment.PYTHON), "-m", "publish", *sys.argv[1:]]
        # Ctrl+C reaches the command too, which may want to ask before it stops.
        signal.signal(signal.SIGINT, lambda number, frame: None)
        return subprocess.run(command).returncode

    from publish.cli.commands import run

    return run(arguments)


if __name__ == "__main__":
    try:
        sys.exit(main())
    except KeyboardInterrupt:
        sys.exit(130)
