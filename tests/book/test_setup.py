"""The first command makes .venv once, and refuses at once where it cannot."""

import platform
import shutil
import subprocess
import sys
import sysconfig
import venv

import pytest

from built import ROOT
from publish.cli import environment
from publish.cli.platforms import obstacle

MACHINES = {
    ("linux", "x86_64", "glibc 2.28"): "",
    ("linux", "aarch64", "glibc 2.41"): "",
    ("darwin", "arm64", "15.0"): "",
    ("darwin", "arm64", "26.1"): "",
    ("win32", "AMD64", "win-amd64"): "",
    ("linux", "x86_64", "glibc 2.17"): "glibc 2.28 or later",
    ("linux", "x86_64", " "): "glibc 2.28 or later",
    ("linux", "armv7l", "glibc 2.36"): "x86-64 or ARM64",
    ("darwin", "arm64", "14.7"): "macOS before 15",
    ("darwin", "x86_64", "15.0"): "an Intel Mac",
    ("win32", "ARM64", "win-arm64"): "Windows on ARM",
    ("win32", "AMD64", "win32"): "32-bit",
}


@pytest.mark.parametrize(("system", "machine", "release"), MACHINES)
def test_a_machine_without_wheels_is_told_what_it_can_do(system, machine, release):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(sys, "platform", system)
        patch.setattr(platform, "machine", lambda: machine)
        patch.setattr(platform, "mac_ver", lambda: [release])
        patch.setattr(platform, "libc_ver", lambda: release.split(" "))
        patch.setattr(sysconfig, "get_platform", lambda: release)
        reason = obstacle()
    words = MACHINES[system, machine, release]
    assert (words in reason and "Colab" in reason) if words else not reason


@pytest.fixture
def clone(tmp_path):
    shutil.copytree(ROOT / "publish", tmp_path / "publish")
    return tmp_path


def start(clone, version, *words):
    script = (
        f"import runpy, sys; sys.version_info = {version}; "
        "runpy.run_module('publish', run_name='__main__')"
    )
    command = [sys.executable, "-S", "-c", script, *words]
    return subprocess.run(command, cwd=clone, capture_output=True, text=True)


@pytest.mark.parametrize("version", [(3, 10, 9), (3, 15, 0)])
def test_an_unsupported_python_is_told_what_to_do(clone, version):
    result = start(clone, version, "book")
    assert result.returncode == 1 and "needs Python 3.11 to 3.14" in result.stderr
    assert not (clone / ".venv").exists()


@pytest.mark.parametrize("words", [["--help"], ["page", "-h"], ["bok"], []])
def test_help_and_a_mistyped_command_install_nothing(clone, words):
    result = start(clone, (3, 14, 0), *words)
    assert "usage:" in result.stdout + result.stderr
    assert not (clone / ".venv").exists()


def test_the_environment_is_remade_only_for_another_python_that_is_named(
    tmp_path, monkeypatch
):
    done, create, run = [], venv.create, subprocess.run

    def without_pip(folder, **options):
        done.append("create")
        create(folder, **options | {"with_pip": False})

    def without_installing(command, **options):
        if "pip" not in command:
            return run(command, **options)
        done.append("pip")
        return subprocess.CompletedProcess(command, 0)

    def steps(this_python):
        done.clear()
        environment.prepare(this_python)
        return set(done)

    for name in ("PYTHON", "VENV", "PROJECT"):
        moved = tmp_path / getattr(environment, name).relative_to(ROOT)
        monkeypatch.setattr(environment, name, moved)
    for name in ("requirements.txt", "pyproject.toml"):
        (tmp_path / name).touch()
    monkeypatch.setattr(venv, "create", without_pip)
    monkeypatch.setattr(subprocess, "run", without_installing)

    assert steps(this_python=False) == {"create", "pip"}
    assert steps(this_python=True) == set()
    (tmp_path / "requirements.txt").write_text("numpy")
    assert steps(this_python=False) == {"pip"}

    identity = environment._identity
    monkeypatch.setattr(
        environment,
        "_identity",
        lambda p: b"3.99" if p == sys.executable else identity(p),
    )
    assert steps(this_python=False) == set()
    assert steps(this_python=True) == {"create", "pip"}
