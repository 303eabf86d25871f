"""What each page took from outside its text, so that a change there rereads it.

While a page is read, code reaches the book through `consult` alone.
"""

from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any, TypeVar

from sphinx.application import Sphinx
from sphinx.environment import BuildEnvironment

from publish.model.book import Book
from publish.model.files import key

Value = TypeVar("Value")
Question = tuple[Any, ...]  # a function, and the arguments that follow the book

BOOKS: dict[Path, Book] = {}  # the build under way in each of Sphinx's source folders


def book_of(env: BuildEnvironment) -> Book:
    return BOOKS.setdefault(Path(env.srcdir), Book(Path(env.srcdir)))


def answers(env: BuildEnvironment, docname: str) -> dict[Question, str]:
    """The hash of the answer to each question that a page asked."""
    return vars(env).setdefault("book_answers", {}).setdefault(docname, {})


def consult(env: BuildEnvironment, fact: Callable[..., Value], *more: str) -> Value:
    """`fact(book, *more)`, for a module's function whose value `repr` shows in full."""
    value = fact(book_of(env), *more)
    answers(env, env.docname)[fact, *more] = key(value)
    return value


def outdated(app: Sphinx, env: BuildEnvironment, *changes: Any) -> list[str]:
    @cache
    def answer(fact: Callable[..., object], *more: str) -> str:
        return key(fact(book_of(env), *more))

    def holds(asked: dict[Question, str]) -> bool:
        return bool(asked) and all(answer(*q) == then for q, then in asked.items())

    return [docname for docname in env.found_docs if not holds(answers(env, docname))]


def forget(app: Sphinx, env: BuildEnvironment, docname: str) -> None:
    answers(env, docname).clear()


def forget_first(app: Sphinx, env: BuildEnvironment, docnames: list[str]) -> None:
    """Otherwise a label that moves to an earlier page meets its old self."""
    for docname in docnames:
        app.emit("env-purge-doc", env, docname)
        env.clear_doc(docname)


def setup(app: Sphinx) -> None:
    app.connect("env-get-outdated", outdated)
    app.connect("env-purge-doc", forget)
    app.connect("env-before-read-docs", forget_first)
