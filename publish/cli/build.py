"""The whole build, and the preview of one page.

Most stages are imported as they start, since a build may have little or nothing to do.
"""

import os
from concurrent.futures import ThreadPoolExecutor
from functools import partial

from publish.cli.deliver import deliver
from publish.model.book import PDF, Book, Chapter, Page
from publish.model.files import contents, digest, holds, write


def check_sources(book: Book) -> None:
    from publish.model.checks import check
    from publish.print.checks import check_print

    check(book)
    check_print(book)


def _write_site(book: Book) -> None:
    from publish.run.execute import execute
    from publish.run.runs import runs_of
    from publish.site.draft import Draft

    check_sources(book)
    execute(runs_of(book))
    if not (draft := Draft(book)).is_current():
        from publish.site.builder import open_builder

        print("Writing the site", flush=True)
        with open_builder(draft) as builder:
            builder.update(draft)


def _downloads(book: Book) -> dict[str, bytes]:
    from publish.notebooks.install import binder
    from publish.notebooks.wheel import wheel
    from publish.notebooks.writer import notebooks
    from publish.print.pdf import print_book
    from publish.print.sheets import print_sheet
    from publish.print.slides import print_slides
    from publish.print.typeset import typeset_page

    print("Writing the PDFs and the notebooks", flush=True)
    printed = [page for page in book.wanted if page in book.printed]
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        blocks = pool.map(lambda page: typeset_page(book, page), printed)
        pages = dict(zip(printed, blocks))
        jobs = {PDF: pool.submit(print_book, book, pages)} if pages else {}
        alone = [Chapter((page,)) for page in printed if page.numbered]
        for chapter in alone if book.previewed else book.chapters:
            jobs[chapter.slides] = pool.submit(print_slides, book, chapter, pages)
        for chapter in [] if book.previewed else book.chapters:
            sheet = partial(print_sheet, book, chapter, pages)
            jobs[chapter.sheet] = pool.submit(sheet, solved=False)
            jobs[chapter.solutions] = pool.submit(sheet, solved=True)
        files = binder(book) | wheel(book)
        for pair in pool.map(lambda page: notebooks(book, page), book.wanted):
            files |= pair
    return files | {name: job.result() for name, job in jobs.items()}


def build(home: Book) -> None:
    with home.frozen() as book:
        stamp = book.build / "stamp"
        if holds(stamp, (book.full_digest + digest(book.site)).encode()):
            print("Nothing has changed since the last build.")
        else:
            from publish.run.runs import runs_of

            _write_site(book)
            files = contents(book.draft) | _downloads(book)
            deliver(files, book.site, book.staging)
            write(stamp, book.full_digest + digest(book.site))
            runs_of(book).forget_others()
            book.store.forget_unused()
    print(f"Open {(book.site / 'index.html').as_uri()}")
    print(f"  PDF:       {book.site / PDF}")
    print(f"  Teaching:  {book.site / 'downloads'}")
    print(f"  Notebooks: {book.site / 'notebooks'}")


def preview(home: Book, page: Page) -> None:
    """Write one page's outputs, beside the book's and without the rest."""
    from publish.run.runs import runs_of

    folder = home.build / "preview" / page.name
    with home.frozen(page) as book:
        _write_site(book)
        files = contents(book.draft) | _downloads(book)
        files = {"page.pdf" if n == PDF else f"html/{n}": d for n, d in files.items()}
        deliver(files, folder, book.staging)
        run = runs_of(book).find(page)
    print(f"Open {(folder / 'html' / page.html).as_uri()}")
    shown = {"PDF": "page.pdf", "Slides": f"html/{Chapter((page,)).slides}"}
    for title, name in shown.items():
        if name in files:
            print(f"  {title + ':':8}{folder / name}")
    if run:
        print(f"  Cells:  {run.seconds:.1f} CPU s, {run.bytes / 1e6:.0f} MB")
