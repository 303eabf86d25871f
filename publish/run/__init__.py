"""Executing the pages' cells, and keeping their outputs."""
