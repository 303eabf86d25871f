"""Create .venv from requirements.txt. Only the standard library is available here."""

import os
import subprocess
import sys
import venv
from pathlib import Path

from publish.cli.platforms import obstacle

PROJECT = Path(__file__).resolve().parents[2]
VENV = PROJECT / ".venv"
PYTHON = VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
IDENTITY = (
    "import os, sys; print(ascii(os.path.realpath(sys.base_prefix)), sys.version)"
)


def is_active() -> bool:
    return Path(sys.prefix).resolve() == VENV.resolve()


def _identity(python: str) -> bytes:
    """Tells interpreters apart, whatever they are called. Empty if it does not run."""
    try:
        return subprocess.check_output([python, "-I", "-c", IDENTITY])
    except (OSError, subprocess.CalledProcessError):
        return b""


def _is_usable(this_python: bool) -> bool:
    if is_active():
        return True
    found = _identity(str(PYTHON))
    return found == _identity(sys.executable) if this_python else bool(found)


def prepare(this_python: bool) -> None:
    """Install the pins and the package, unless this folder already has them."""
    if not _is_usable(this_python):
        reason = obstacle()
        if reason:
            sys.exit(f"error: {reason}")
        print(f"Making .venv with Python {sys.version.split()[0]}", flush=True)
        venv.create(VENV, clear=True, with_pip=True, symlinks=os.name != "nt")
    stamp = VENV / "installed.txt"
    files = [PROJECT / "requirements.txt", PROJECT / "pyproject.toml"]
    wanted = b"\n".join([os.fsencode(PROJECT), *(file.read_bytes() for file in files)])
    if stamp.exists() and stamp.read_bytes() == wanted:
        return
    print("Installing the build's packages in .venv (a few minutes)", flush=True)
    stamp.write_bytes(b"")
    pip = [str(PYTHON), "-m", "pip", "install", "--quiet", "--no-deps"]
    for target in (["-r", "requirements.txt"], ["--editable", "."]):
        if subprocess.run([*pip, *target], cwd=PROJECT).returncode:
            sys.exit("error: pip failed, for the reason above. Run the command again.")
    stamp.write_bytes(wanted)
