"""Bring a draft of the site up to date, doing only what has to be done again.

A page is reread if its text, its outputs or a fact that it consulted has changed. Then
every page's references are resolved, and it is rewritten if the result has changed.
Work that drew a warning is not recorded, so the warning comes again.
"""

import pickle
import shutil
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from sphinx.application import ENV_PICKLE_FILENAME, Sphinx
from sphinx.builders.html import StandaloneHTMLBuilder
from sphinx.util.build_phase import BuildPhase
from sphinx.util.parallel import SerialTasks

from publish.model.errors import refuse
from publish.model.files import digest, key, listing, prune, write
from publish.site import facts, runtime
from publish.site.companions import folder_of
from publish.site.draft import Draft
from publish.site.numbering import assign_numbers, skeletons
from publish.site.session import Warnings, session

REDIRECT = """<!doctype html>
<html lang="en"><title>Redirecting</title>
<meta http-equiv="refresh" content="0; url={0}"><a href="{0}">Open the book</a></html>
"""


class Written(NamedTuple):
    inputs: str
    result: str  # the hash of the files that were written


class Builder:
    def __init__(self, draft: Draft, app: Sphinx, warnings: Warnings) -> None:
        assert isinstance(app.builder, StandaloneHTMLBuilder)
        self.draft, self.app, self.warnings = draft, app, warnings
        self.env, self.html = app.env, app.builder
        self.html.finish_tasks = SerialTasks()
        self.ledger_file = Path(app.doctreedir) / "written.pickle"
        self.written: dict[str, Written] = {}
        if self.ledger_file.is_file():
            self.written = pickle.loads(self.ledger_file.read_bytes())
        # The hash of each page's doctree, as this environment knew it.
        self.doctrees: dict[str, str] = vars(self.env).setdefault("book_doctrees", {})
        self.prepared = False

    def update(
        self,
        draft: Draft,
        first: Sequence[str] = (),
        go_on: Callable[[], bool] = lambda: True,
    ) -> bool:
        """Write the `first` pages first, and ask `go_on` after each. True if done."""
        self.draft, book = draft, draft.book
        facts.BOOKS[book.root] = book
        self.warnings.faults.clear()
        reread = self._read()
        refuse(self.warnings.faults)
        self._prepare()
        titles = sorted((name, t.pformat()) for name, t in self.env.titles.items())
        frame = key(draft.look, titles)
        names = [page.docname for page in book.wanted]
        for name in sorted(names, key=lambda n: (n not in first, n not in reread)):
            self._write_page(name, frame)
            if not self.warnings.faults and not go_on():
                return False
        self._finish(names, frame)
        self._save()
        refuse(self.warnings.faults)
        draft.mark_current()
        return True

    def _doctree(self, name: str) -> str:
        return digest(Path(self.app.doctreedir), [f"{name}.doctree"])

    def _read(self) -> list[str]:
        self.app.phase = BuildPhase.READING
        for name in self.env.found_docs:  # another build may have been here since
            if self.doctrees.get(name) != self._doctree(name):
                facts.forget(self.app, self.env, name)
        self.env._pickled_doctree_cache.clear()
        self.warnings.while_reading.clear()
        reread = self.html.read()
        self.env._write_doc_doctree_cache.clear()  # every page is written from its file
        for name in reread:
            self.doctrees[name] = self._doctree(name)
        for name in self.warnings.while_reading:
            facts.forget(self.app, self.env, name)
        assign_numbers(self.app, self.env)
        self.env.check_consistency()
        return reread

    def _prepare(self) -> None:
        site = self.draft.site
        if not self.prepared:
            self.html.prepare_writing(set())
            self.prepared = True
        self.html.images.clear()
        write(site / "index.html", REDIRECT.format(self.draft.book.pages[0].html))
        # Pages carry the checksums of the scripts and styles, so these come first.
        if not self._holds("_static", self.draft.look):
            shutil.rmtree(site / "_static", ignore_errors=True)
            self.html.copy_static_files()
            self.app.emit("build-finished", None)  # when extensions copy their own
            self._record("_static", self.draft.look)

    def _state(self, path: str, inputs: str) -> Written:
        files = [path, folder_of(path.removesuffix(".html"))]
        return Written(inputs, digest(self.draft.site, files))

    def _holds(self, path: str, inputs: str) -> bool:
        return self.written.get(path) == self._state(path, inputs)

    def _record(self, path: str, inputs: str) -> None:
        self.written[path] = self._state(path, inputs)

    def _write_page(self, name: str, frame: str) -> None:
        env, html, before = self.env, self.html, len(self.warnings.faults)
        self.app.phase = BuildPhase.RESOLVING
        doctree = env.get_doctree(name)
        with skeletons(env):
            env.get_and_resolve_doctree(name, html, doctree)
        numbers = env.toc_secnumbers.get(name), env.toc_fignumbers.get(name)
        inputs = key(frame, self.doctrees[name], numbers, doctree.pformat())
        self.app.phase = BuildPhase.WRITING
        everywhere, html.images = html.images, {}
        html.post_process_images(doctree)
        html.copy_image_files()
        html.images |= everywhere
        if not self._holds(f"{name}.html", inputs):
            html.write_doc_serialized(name, doctree)
            html.write_doc(name, doctree)
            if len(self.warnings.faults) == before:
                self._record(f"{name}.html", inputs)

    def _finish(self, names: list[str], frame: str) -> None:
        site, html = self.draft.site, self.html
        others = [p for pages in self.app.emit("html-collect-pages") for p in pages]
        for name, context, template in others:
            if not self._holds(f"{name}.html", inputs := key(frame, context)):
                html.handle_page(name, context, template)
                self._record(f"{name}.html", inputs)
        html.copy_download_files()
        pages = [f"{name}.html" for name in [*names, *(other[0] for other in others)]]
        kept = ["index.html", "_static", runtime.FOLDER, *pages, *map(folder_of, names)]
        kept += [f"_images/{name}" for name in html.images.values()]
        kept += [f"_downloads/{name}" for _, name in self.env.dlfiles.values()]
        if not (self.warnings.faults or self.draft.book.previewed):
            html.dump_inventory()
            kept.append("objects.inv")
        prune(site, listing(site, kept).values())

    def _save(self) -> None:
        # sphinx-exercise keeps each solution, and through it the whole of its page.
        for entry in getattr(self.env, "sphinx_exercise_registry", {}).values():
            entry["node"] = entry["node"].deepcopy()
            for node in entry["node"].findall():
                node.document = None
        write(Path(self.app.doctreedir) / ENV_PICKLE_FILENAME, pickle.dumps(self.env))
        write(self.ledger_file, pickle.dumps(self.written))
        pictures = [Path(self.env.srcdir, name).resolve() for name in self.env.images]
        prune(Path(self.env.mystnb_config.output_folder), pictures)  # type: ignore[attr-defined]


@contextmanager
def open_builder(draft: Draft) -> Iterator[Builder]:
    draft.forget_other_settings()
    with session(draft.book, draft.folder) as (app, warnings):
        yield Builder(draft, app, warnings)
