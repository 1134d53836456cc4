"""Loading the user's own code, which the settings name as `module:name`."""

import pkgutil
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

from playhead.errors import PlayheadError


def load_plugin(name: str, folder: Path, location: str) -> Callable[..., Any]:
    """The function or class with this name, whose module is looked for in `folder` first.

    `location` is the setting that gave the name, for the error.
    """
    if str(folder) not in sys.path:
        sys.path.insert(0, str(folder))
    cure = "Write `module:name`, from the folder of the settings."
    try:
        found: object = pkgutil.resolve_name(name)
    except Exception as error:
        raise PlayheadError(f"{location}: it cannot be imported ({type(error).__name__}: {error}). {cure}") from error
    if not callable(found):
        raise PlayheadError(f"{location}: {name} is not a function. {cure}")
    return found
