"""Put the finished outputs in place: all of them, or none."""

import shutil
import signal
from pathlib import Path

from publish.model.errors import BuildError
from publish.model.files import holds, listing, prune, write


def deliver(files: dict[str, bytes], target: Path, staging: Path) -> None:
    """Make `target` hold these files, and leave alone each that it has already.

    Windows refuses to move a file that is open, or a folder with such a file in it. So
    files are moved singly, and moved back if one refuses.
    """
    shutil.rmtree(staging, ignore_errors=True)
    changed = [name for name, data in files.items() if not holds(target / name, data)]
    for name in changed:
        write(staging / "new" / name, files[name])
    old = [name for name in listing(target) if name in changed or name not in files]
    moves = [(target / name, staging / "old" / name) for name in old]
    moves += [(staging / "new" / name, target / name) for name in changed]
    done = []
    # `make serve` stops a build that a save has overtaken, but must not stop this.
    usual = signal.signal(signal.SIGTERM, signal.SIG_IGN)
    try:
        for source, destination in moves:
            destination.parent.mkdir(parents=True, exist_ok=True)
            done.append((source.rename(destination), source))
    except BaseException as error:
        for moved, place in reversed(done):
            moved.rename(place)
        if isinstance(error, PermissionError):
            raise BuildError(
                f"cannot replace {error.filename}. Close the program that has it open, "
                "and run the command again."
            ) from None
        raise
    finally:
        signal.signal(signal.SIGTERM, usual)
    prune(target, listing(target).values())
    shutil.rmtree(staging, ignore_errors=True)
