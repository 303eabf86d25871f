"""The search index, put together from each page's own."""

from collections.abc import Iterable
from typing import Any

from sphinx.builders.html import StandaloneHTMLBuilder
from sphinx.search import IndexBuilder

BY_PAGE = ["_titles", "_filenames", "_all_titles", "_index_entries"]
BY_WORD = ["_mapping", "_title_mapping"]


def empty_index(builder: StandaloneHTMLBuilder) -> IndexBuilder:
    index = IndexBuilder(builder.env, builder.config.language, {}, "")
    for name in [*BY_PAGE, *BY_WORD]:  # which it would share with every earlier index
        setattr(index, name, {})
    return index


def entries(index: IndexBuilder) -> dict[str, Any]:
    return {name: getattr(index, name) for name in [*BY_PAGE, *BY_WORD]}


def write_index(
    builder: StandaloneHTMLBuilder, pages: Iterable[dict[str, Any]]
) -> None:
    builder.indexer = index = empty_index(builder)
    for page in pages:
        for name in BY_PAGE:
            getattr(index, name).update(page[name])
        for name in BY_WORD:
            for word, docnames in page[name].items():
                getattr(index, name).setdefault(word, set()).update(docnames)
    builder.dump_search_index()
