"""The one exception that the commands report without a traceback."""


class BuildError(Exception):
    """A fault in the book, described for its author."""
