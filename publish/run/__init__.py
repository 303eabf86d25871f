"""Executing the pages' cells, and keeping their outputs."""

import sys

# nbformat's validator would take two seconds to load this optional grammar of web
# addresses, which no notebook's schema uses.
sys.modules.setdefault("rfc3987_syntax", None)  # type: ignore[arg-type]
