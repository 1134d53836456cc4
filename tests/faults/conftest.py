from contextlib import contextmanager

import pytest

from tests.support.load import cpu_seconds, peak_memory


@pytest.fixture
def report(capsys, request):
    """Prints a measured figure under scripts/stress. Nothing is asserted about time."""

    def report(text):
        if request.config.getoption("verbose") > 0:
            with capsys.disabled():
                print(f"\n    {text}", end=" ")

    return report


@pytest.fixture
def measured(report):
    """Reports what a block cost the proxy."""

    @contextmanager
    def measured(server, label="cost"):
        before = cpu_seconds(server)
        yield
        report(f"{label}: {cpu_seconds(server) - before:.2f} s of CPU, peak so far {peak_memory(server)} MiB")

    return measured
