import gc

import numpy as np
import pytest
from hypothesis import settings

settings.register_profile("book", derandomize=True, deadline=None, max_examples=60)
settings.load_profile("book")


def pytest_sessionfinish():
    # Collecting the parsed pages takes so long that xdist would interrupt its worker.
    gc.freeze()


@pytest.fixture
def rng():
    """The one seed of the test suite. A failure is never cured by changing it."""
    return np.random.default_rng(0)


@pytest.fixture(scope="session")
def site():
    """The folder of a build that is up to date with the sources."""
    from built import BOOK
    from publish.cli.build import build

    build(BOOK)
    return BOOK.site
