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


def cell(code):
    return f"```{{code-cell}} ipython3\n{code}\n```"


def append(path, text):
    """Add a paragraph to a page, and return the line on which it starts."""
    before = path.read_text(encoding="utf-8") + "\n"
    path.write_text(f"{before}{text}\n", encoding="utf-8")
    return before.count("\n") + 1


def git(folder, *words):
    identity = ["-c", "user.name=test", "-c", "user.email=test@example.org"]
    output = subprocess.check_output(["git", *identity, *words], cwd=folder, text=True)
    return output.strip()


def commit_all(folder):
    git(folder, "init", "--quiet")
    git(folder, "add", "--all")
    git(folder, "commit", "--quiet", "--no-gpg-sign", "--message", "First")
    return git(folder, "rev-parse", "HEAD")
