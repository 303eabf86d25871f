"""Running the build on a copy of tests/book/tiny."""

import subprocess
import sys

from built import ROOT


def command(root, *words):
    return [sys.executable, "-m", "publish", "--root", str(root), *(words or ["book"])]


def publish(root, *words, succeeds=True):
    result = subprocess.run(command(root, *words), cwd=ROOT, capture_output=True)
    output = (result.stdout + result.stderr).decode()
    assert (result.returncode == 0) == succeeds, output
    return output


def edit(path, old, new):
    text = path.read_text(encoding="utf-8")
    assert old in text
    path.write_text(text.replace(old, new), encoding="utf-8")


def git(folder, *words):
    identity = ["-c", "user.name=test", "-c", "user.email=test@example.org"]
    output = subprocess.check_output(["git", *identity, *words], cwd=folder, text=True)
    return output.strip()


def commit_all(folder):
    git(folder, "init", "--quiet")
    git(folder, "add", "--all")
    git(folder, "commit", "--quiet", "--no-gpg-sign", "--message", "First")
    return git(folder, "rev-parse", "HEAD")
