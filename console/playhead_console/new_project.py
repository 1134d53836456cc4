"""The files with which `playhead init` starts a project."""

from importlib.resources import files as package_files
from pathlib import Path

from playhead import files
from playhead.errors import PlayheadError
from playhead.settings import FILE_NAME


def write_starter(settings_file: Path) -> list[Path]:
    """Writes the settings, with a prompt and a golden set beside them, and returns their paths. It never overwrites."""
    targets = {FILE_NAME: settings_file}
    for name in ("prompts.json", "golden.jsonl"):
        targets[name] = settings_file.with_name(name)
    if existing := [str(target) for target in targets.values() if target.exists()]:
        raise PlayheadError(f"{', '.join(existing)}: already there, so nothing was written. Use an empty folder.")
    starter = package_files("playhead_console") / "starter"
    for name, target in targets.items():
        files.save(target, (starter / name).read_bytes())
    return list(targets.values())
