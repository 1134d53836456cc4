"""A contract's check, without a proxy."""

import os
from pathlib import Path

from playhead.contract.contract import Contracts
from playhead.contract.verdict import Checked
from playhead.settings import load_settings


class ReplyChecker:
    """The contract `name` of the settings file `config`, which is `playhead.toml` by default."""

    def __init__(self, name: str, config: str | os.PathLike[str] | None = None) -> None:
        self._contract = Contracts(load_settings(Path(config) if config else None)).named(name)

    def check(self, text: str) -> Checked:
        """The verdict that the proxy would give a reply with this text. It waits for any rule, even an async one."""
        return self._contract.check(text)
