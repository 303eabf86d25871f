"""Create .venv from requirements.txt. Only the standard library is available here."""

import os
import subprocess
import sys
import venv
from pathlib import Path

PROJECT = Path(__file__).resolve().parents[2]
VENV = PROJECT / ".venv"
PYTHON = VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python")


def is_active() -> bool:
    return Path(sys.prefix).resolve() == VENV.resolve()


def prepare() -> None:
    """Install the pins and the package, unless this folder already has them."""
    stamp = VENV / "installed.txt"
    files = [PROJECT / "requirements.txt", PROJECT / "pyproject.toml"]
    wanted = b"\n".join([os.fsencode(PROJECT), *(file.read_bytes() for file in files)])
    if PYTHON.exists() and stamp.exists() and stamp.read_bytes() == wanted:
        return
    print("Installing the build's packages in .venv (a few minutes)", flush=True)
    stamp.unlink(missing_ok=True)
    if not is_active():
        venv.create(VENV, with_pip=True, symlinks=os.name != "nt")
    pip = [str(PYTHON), "-m", "pip", "install", "--quiet", "--no-deps"]
    for target in (["-r", "requirements.txt"], ["--editable", "."]):
        if subprocess.run([*pip, *target], cwd=PROJECT).returncode:
            sys.exit("error: pip failed, for the reason above. Run the command again.")
    stamp.write_bytes(wanted)
