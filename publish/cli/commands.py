"""The commands of python -m publish."""

import argparse
import subprocess
import sys
from pathlib import Path

from publish.cli.build import build, preview
from publish.cli.serve import lab, serve
from publish.model.book import PUBLISH, Book, open_book
from publish.model.errors import BuildError

HELP = {
    "book": "run the pages; write the site, the PDF and the notebooks",
    "page": "run one page, and write a preview of it",
    "test": "run ruff, mypy, the build and pytest",
    "mutate": "make each bound too strong, and report which theorem tests notice",
    "serve": "build the site and serve it on this computer",
    "lab": "build the notebooks and open copies of them in JupyterLab",
    "bench": "time the solvers beside their peers, each page, and the build",
}


def parser() -> argparse.ArgumentParser:
    result = argparse.ArgumentParser(prog="python -m publish")
    result.add_argument(
        "--root", type=Path, default=PUBLISH.parent, help="the folder of _config.yml"
    )
    commands = result.add_subparsers(dest="command", required=True)
    each = {name: commands.add_parser(name, help=text) for name, text in HELP.items()}
    each["page"].add_argument("page", help="such as book/01-introduction/lab.md")
    each["mutate"].add_argument("bounds", nargs="?", default="", help="default: all")
    for name in ("serve", "lab"):
        each[name].add_argument("--port", type=int, default=8000)
    return result


def tool(book: Book, *command: str) -> None:
    print("Running", *command, flush=True)
    if subprocess.run([sys.executable, "-m", *command], cwd=book.root).returncode:
        raise BuildError(f"{command[0]} failed")


def run(argv: list[str]) -> int:
    arguments = parser().parse_args(argv)
    book = open_book(arguments.root.resolve())
    try:
        match arguments.command:
            case "book":
                build(book)
            case "page":
                preview(book, book.find(arguments.page))
            case "test":
                tool(book, "ruff", "check")
                tool(book, "ruff", "format", "--check")
                tool(book, "mypy")
                build(book)
                tool(book, "pytest")
            case "mutate":
                script = [sys.executable, "-O", "tests/support/mutate.py"]
                names = arguments.bounds.replace(",", " ").split()
                return subprocess.run([*script, *names], cwd=book.root).returncode
            case "serve":
                build(book)
                serve(book, arguments.port)
            case "lab":
                build(book)
                lab(book, arguments.port)
            case "bench":
                peers = "benchmarks/requirements.txt"
                tool(book, "pip", "install", "--quiet", "--no-deps", "-r", peers)
                tool(book, "benchmarks.solvers")
                tool(book, "benchmarks.build")
    except BuildError as error:
        print(f"error: {error}", file=sys.stderr)
        return 1
    return 0
