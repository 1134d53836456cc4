import pytest


@pytest.fixture
def report(capsys, request):
    """Prints a measured figure under scripts/stress. Nothing is asserted about time."""

    def report(text):
        if request.config.getoption("verbose") > 0:
            with capsys.disabled():
                print(f"\n    {text}", end=" ")

    return report
