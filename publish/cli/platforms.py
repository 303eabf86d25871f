"""The Pythons and the machines for which every pin has a wheel."""

from __future__ import annotations

import platform
import sys
import sysconfig

OLDEST, NEWEST = (3, 11), (3, 14)
MACOS, GLIBC = (15,), (2, 28)
INSTEAD = (
    "You can still read the published book, run its notebooks in Colab or Binder, or "
    "install the package alone with `pip install .`. To build the book, use {}."
)


def _number(version: str) -> tuple[int, ...]:
    return tuple(int(part) for part in version.split(".") if part.isdigit())


def obstacle() -> str:
    """Why the pins cannot be installed for this interpreter, if they cannot."""
    version = sys.version_info[:2]
    if not OLDEST <= version <= NEWEST:
        return (
            "the book needs Python {}.{} to {}.{}, and this is {}.{}. "
            "Install one and name it, as in: make book PYTHON=python3.13"
        ).format(*OLDEST, *NEWEST, *version)
    machine, container = platform.machine(), "a Linux container or virtual machine"
    if sys.platform == "darwin":
        name, remedy = "macOS before 15", f"macOS 15, or {container}"
        fits = _number(platform.mac_ver()[0]) >= MACOS and machine == "arm64"
        if machine != "arm64":
            name = "an Intel Mac, or an Intel build of Python"
            remedy = f"{container}. On Apple silicon, install a Python for arm64"
    elif sys.platform == "win32":
        name, remedy = "Windows on ARM, or a 32-bit Python", f"WSL, or {container}"
        fits = sysconfig.get_platform() == "win-amd64"
    else:
        library, release = platform.libc_ver()
        name = f"{sys.platform} on {machine} with {library or 'this libc'} {release}"
        remedy = "Linux on x86-64 or ARM64, with glibc 2.28 or later"
        fits = machine in ("x86_64", "aarch64") and library == "glibc"
        fits = fits and _number(release) >= GLIBC
    if fits:
        return ""
    reason = f"the build's packages are not made for {name.strip()}. "
    return reason + INSTEAD.format(remedy)
