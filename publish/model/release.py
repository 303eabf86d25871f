"""The version of the package, and the file in which the site offers it."""

import re

from packaging.version import InvalidVersion, Version

from publish.model.book import Book
from publish.model.errors import BuildError, Fault

PACKAGE = "mathofml"
TAG = "py3-none-any"


def release(book: Book) -> str:
    """Such as mathofml-2.0.0, as the names of a wheel and of its metadata spell it."""
    name = f"code/{PACKAGE}/__init__.py"
    found = re.search(r"""(?m)^__version__ = ["'](.*)["']""", book.read(name))
    try:
        return f"{PACKAGE}-{Version(found[1] if found else '')}"
    except InvalidVersion:
        message = 'the package needs a version, as in __version__ = "2.0.0"'
        raise BuildError(Fault(name, 1, message)) from None


def wheel_path(book: Book) -> str:
    return f"downloads/{release(book)}-{TAG}.whl"
