"""The whole build, and the preview of one page.

Everything is written to a staging folder, which replaces the site only when all of it
has succeeded. So a failed or interrupted build leaves the last good one untouched.
"""

import os
import shutil
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from filelock import FileLock

from publish.model.book import PDF, Book, Chapter, Page, digest, write
from publish.model.errors import BuildError

REDIRECT = """<!doctype html>
<html lang="en"><title>Redirecting</title>
<meta http-equiv="refresh" content="0; url={0}"><a href="{0}">Open the book</a></html>
"""


def render(book: Book, site: Path, preview: Page | None = None) -> None:
    """Run Jupyter Book. Every warning is an error."""
    from jupyter_book.sphinx import build_sphinx

    failed = build_sphinx(
        book.root,
        site,
        noconfig=True,
        path_config=book.root / "_config.yml",
        confoverrides={
            "external_toc_path": str(book.root / "_toc.yml"),
            "latex_individualpages": False,
            "nitpicky": True,
            "book_downloads": not preview,
            "book_preview": preview.docname if preview else "",
        },
        filenames=[str(book.root / preview.source)] if preview else None,
        warningiserror=True,
        keep_going=True,
        quiet=True,
    )
    if failed:
        raise BuildError("the site has the faults listed above")


def build(book: Book) -> None:
    book.build.mkdir(exist_ok=True)
    stamp = book.build / "stamp"
    with FileLock(book.build / "lock"):
        inputs = book.full_digest
        if stamp.exists() and stamp.read_text() == inputs + digest([book.site]):
            print("Nothing has changed since the last build.")
        else:
            _rebuild(book)
            write(stamp, inputs + digest([book.site]))
    print(f"Open {(book.site / 'index.html').as_uri()}")
    print(f"  PDF:       {book.site / PDF}")
    print(f"  Teaching:  {book.site / 'downloads'}")
    print(f"  Notebooks: {book.site / 'notebooks'}")


def _rebuild(book: Book) -> None:
    # Imported here, since loading them takes longer than a build with nothing to do.
    from publish.notebooks.install import write_binder
    from publish.notebooks.writer import write_notebooks
    from publish.run.execute import execute, forget_old_runs

    execute(book, book.pages)
    staging = book.build / "staging"
    shutil.rmtree(staging, ignore_errors=True)
    site = staging / "html"
    print("Writing the site", flush=True)
    render(book, site)
    write(site / "index.html", REDIRECT.format(book.pages[0].html))
    print("Writing the PDF, the sheets and the slides", flush=True)
    _print(book, site)
    print("Writing the notebooks", flush=True)
    with ThreadPoolExecutor() as pool:
        list(pool.map(lambda page: write_notebooks(book, page, site), book.pages))
    write_binder(book, site)
    if book.site.exists():
        book.site.rename(staging / "previous")
    site.rename(book.site)
    shutil.rmtree(staging)
    forget_old_runs(book)


def _print(book: Book, site: Path) -> None:
    from publish.print.pdf import write_pdf
    from publish.print.sheets import write_sheets
    from publish.print.slides import write_slides
    from publish.print.typeset import typeset_page

    with ThreadPoolExecutor(os.cpu_count()) as pool:
        blocks = pool.map(lambda page: typeset_page(book, page, site), book.printed)
        pages = dict(zip(book.printed, blocks))
        jobs = [pool.submit(write_pdf, book, pages, site, site / PDF)]
        for chapter in book.chapters:
            for writer in (write_sheets, write_slides):
                jobs.append(pool.submit(writer, book, chapter, pages, site))
    for job in jobs:
        job.result()


def preview(book: Book, page: Page) -> None:
    """Run one page and write its outputs, beside the book's and without the rest."""
    from publish.notebooks.writer import write_notebooks
    from publish.print.pdf import write_pdf
    from publish.print.slides import write_slides
    from publish.print.typeset import typeset_page
    from publish.run.execute import execute

    execute(book, [page], force=True)
    folder = book.build / "preview" / page.name
    site = folder / "html"
    render(book, site, page)
    write_notebooks(book, page, site)
    print(f"Open {(site / page.html).as_uri()}")
    if page in book.printed:
        pages = {page: typeset_page(book, page, site)}
        write_pdf(book, pages, site, folder / "page.pdf")
        print(f"  PDF:    {folder / 'page.pdf'}")
        if page.numbered:
            alone = Chapter((page,))
            write_slides(book, alone, pages, site)
            print(f"  Slides: {site / alone.slides}")
