"""Run the pages' cells, in parallel, and keep each page's outputs.

A page's outputs are stored under a hash of its cells, the package and the pins. So an
edit to the prose runs nothing, an edit to the package runs everything, and a page that
failed or was interrupted has no entry and runs again.
"""

import hashlib
import importlib
import json
import os
import re
import tempfile
from concurrent.futures import ThreadPoolExecutor, as_completed
from pathlib import Path

import nbformat
from jupyter_client.kernelspec import KernelSpecManager
from jupyter_client.manager import AsyncKernelManager
from myst_nb.core.read import MystMetadataParsingError, read_myst_markdown_notebook
from myst_parser.config.main import MdParserConfig
from nbclient import NotebookClient
from nbclient.exceptions import CellExecutionError, CellTimeoutError, DeadKernelError
from nbformat import NotebookNode

from publish.model.book import Book, Page, write
from publish.model.errors import BuildError

KERNEL_ARGUMENTS = [
    "--InlineBackend.figure_formats=svg",
    "--InlineBackend.print_figure_kwargs="
    "{'bbox_inches': None, 'dpi': 200, 'metadata': {'Date': None}}",
    "--HistoryManager.enabled=False",
    "--log-level=ERROR",
]
# One thread each: the pages already share the cores, and sums keep a fixed order.
KERNEL_ENVIRONMENT = {
    "OMP_NUM_THREADS": "1",
    "OPENBLAS_NUM_THREADS": "1",
    "VECLIB_MAXIMUM_THREADS": "1",
    "TF_NUM_INTRAOP_THREADS": "1",
    "TF_NUM_INTEROP_THREADS": "1",
    "PYTHONHASHSEED": "0",
}
FAILED_CHECK = ": failed."  # in the heading of every report of a wrong answer
# Run after the last cell. Peak memory is in kB on Linux and in bytes on macOS.
USAGE_CELL = """
import json, sys, time
if sys.platform == "win32":
    peak = __import__("psutil").Process().memory_info().peak_wset
else:
    peak = __import__("resource").getrusage(0).ru_maxrss
    peak *= 1 if sys.platform == "darwin" else 1024
sys.stdout.write(json.dumps({"seconds": time.process_time(), "bytes": peak}));
"""


def parse(text: str) -> NotebookNode:
    """A page's source as a notebook that has not been run."""
    config = MdParserConfig(enable_extensions={"colon_fence", "dollarmath"})
    return read_myst_markdown_notebook(text, config, add_source_map=True)


def read_page(book: Book, page: Page) -> NotebookNode:
    try:
        notebook = parse(book.read(page.source))
    except (MystMetadataParsingError, UnicodeDecodeError) as error:
        raise BuildError(f"{page.source}: {error}") from None
    for cell in notebook.cells:
        if not set(cell.metadata.get("tags", [])) <= {"hide-input", "remove-cell"}:
            raise BuildError(
                f"{page.source}: the only tags are hide-input, remove-cell"
            )
    return notebook


def code_cells(notebook: NotebookNode) -> list[NotebookNode]:
    return [cell for cell in notebook.cells if cell.cell_type == "code"]


def cache_file(book: Book, notebook: NotebookNode) -> Path:
    cells = [(c.source, c.metadata.get("tags")) for c in code_cells(notebook)]
    key = hashlib.sha256(json.dumps([book.code_digest, cells]).encode()).hexdigest()
    return book.build / "executed" / f"{key[:24]}.ipynb"


def stored_run(book: Book, notebook: NotebookNode) -> NotebookNode:
    """The executed copy of a notebook. Its metadata has the `usage` of the run."""
    file = cache_file(book, notebook)
    if not file.exists():
        raise BuildError("a cell was edited during the build. Run the command again.")
    return nbformat.read(file, as_version=4)


def run(notebook: NotebookNode, book: Book) -> NotebookNode:
    """Execute a notebook in place, in an empty folder, with this book's package."""
    with tempfile.TemporaryDirectory() as folder:
        # No kernel folders: always this Python, whatever kernels the user installed.
        manager = AsyncKernelManager(
            kernel_spec_manager=KernelSpecManager(kernel_dirs=[]),
            connection_file=str(Path(folder) / "kernel.json"),
            transport="tcp" if os.name == "nt" else "ipc",
        )
        client = NotebookClient(
            notebook,
            km=manager,
            timeout=book.config["execute"]["timeout"],
            extra_arguments=list(KERNEL_ARGUMENTS),
            record_timing=False,
            coalesce_streams=True,
        )
        private = {"PYTHONPATH": str(book.root / "code"), "IPYTHONDIR": folder}
        environment = {**os.environ, **KERNEL_ENVIRONMENT, **private}
        environment.pop("MPLBACKEND", None)
        return client.execute(cwd=folder, env=environment, cleanup_kc=True)


def execute_page(book: Book, page: Page, notebook: NotebookNode) -> dict[str, float]:
    target = cache_file(book, notebook)
    notebook.cells.append(nbformat.v4.new_code_cell(USAGE_CELL))
    try:
        run(notebook, book)
    except (CellExecutionError, CellTimeoutError, DeadKernelError) as error:
        plain = re.sub(r"\x1b\[[0-9;]*m", "", str(error))
        raise BuildError(f"{page.source}: a cell failed.\n{plain}") from None
    notebook.metadata.usage = json.loads(notebook.cells.pop().outputs[0].text)
    for cell, line in zip(notebook.cells, notebook.metadata.source_map):
        for output in cell.get("outputs", []):
            text = output.get("text") or output.data.get("text/plain", "")
            if output.get("name") == "stderr" or FAILED_CHECK in text:
                raise BuildError(f"{page.source}:{line}: a cell complained.\n{text}")
    partial = target.with_suffix(f".{os.getpid()}-{page.name}")
    write(partial, nbformat.writes(notebook))
    partial.replace(target)
    return notebook.metadata.usage


def execute(book: Book, pages: list[Page], *, force: bool = False) -> None:
    """Run those of the pages that have cells and no stored outputs."""
    notebooks = {page: read_page(book, page) for page in pages}
    due = {
        page: notebook
        for page, notebook in notebooks.items()
        if code_cells(notebook) and (force or not cache_file(book, notebook).exists())
    }
    if not due:
        return
    # Matplotlib announces on stderr that it builds its font list; let it do so here.
    importlib.import_module("matplotlib.font_manager")
    print(f"Running {len(due)} of {len(book.pages)} pages", flush=True)
    failures = []
    pool = ThreadPoolExecutor(min(os.cpu_count() or 1, 8))
    try:
        jobs = {pool.submit(execute_page, book, *item): item[0] for item in due.items()}
        for count, job in enumerate(as_completed(jobs), 1):
            try:
                usage = job.result()
                note = f"{usage['seconds']:.1f} CPU s, {usage['bytes'] / 1e6:.0f} MB"
            except BuildError as error:
                failures.append(str(error))
                note = "failed"
            print(f"  [{count}/{len(due)}] {jobs[job].source}: {note}", flush=True)
    finally:
        pool.shutdown(cancel_futures=True)
    if failures:
        raise BuildError("\n\n".join(failures))


def forget_old_runs(book: Book) -> None:
    current = {cache_file(book, read_page(book, page)) for page in book.pages}
    for file in set((book.build / "executed").glob("*.ipynb")) - current:
        file.unlink()
