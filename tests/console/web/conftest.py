import shutil

import pytest
from playwright.sync_api import sync_playwright

from tests.support.logs import log, module_log  # noqa: F401

OFFLINE = "disable-gpu disable-quic no-first-run disable-background-networking disable-component-update disable-sync"


@pytest.fixture(scope="module")
def browser():
    if not (program := shutil.which("chromium")):
        pytest.skip("needs `chromium` on PATH, such as Debian's package")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=[f"--{flag}" for flag in OFFLINE.split()])
