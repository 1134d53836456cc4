import os
from pathlib import Path

import pytest


@pytest.fixture(autouse=True)
def no_tracing(monkeypatch):
    """No framework may report to its maker, whatever the developer's shell says."""
    for name in [name for name in os.environ if name.startswith(("LANGCHAIN_", "LANGSMITH_", "LOGFIRE_", "OTEL_"))]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("OPENAI_AGENTS_DISABLE_TRACING", "1")


@pytest.fixture
def tomorrow():
    """The variables under which a Python process believes that it is a day later."""
    paths = [str(Path(__file__).parent / "clock"), os.environ.get("PYTHONPATH")]
    return {"DAYS_LATER": "1", "PYTHONPATH": os.pathsep.join(filter(None, paths))}
