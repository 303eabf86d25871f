"""The site's main features in a second browser."""

import os
import shutil
import subprocess

import pytest

from publish.model.files import WEB
from publish.site.node import NODE, bundles

FIREFOX = shutil.which("firefox-esr") or shutil.which("firefox")


@pytest.mark.skipif(not FIREFOX, reason="Firefox is not on PATH")
def test_exercises_sliders_previews_and_search_work_in_firefox(site, base):
    bundles()
    places = {"FIREFOX": FIREFOX, "SERVED": base, "ON_DISK": f"{site.as_uri()}/"}
    command = [NODE, "--test", WEB / "tests/firefox.mjs"]
    done = subprocess.run(command, env=os.environ | places, capture_output=True)
    assert done.returncode == 0, done.stdout.decode()
