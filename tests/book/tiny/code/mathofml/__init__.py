"""A stand-in for the package, quick to import."""

__version__ = "1.0"
