"""Reading the files that users write, and writing files whole or not at all."""

import json
import os
import re
import tomllib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import Any, TypeVar

import msgspec

from playhead import jsonio
from playhead.errors import PlayheadError, suggest

Converted = TypeVar("Converted")

MAX_TEXT_BYTES = 256 * 2**20


def read_bytes(path: Path, limit: int = MAX_TEXT_BYTES) -> bytes:
    try:
        if path.stat().st_size > limit:
            raise PlayheadError(f"{path}: it is larger than {limit >> 20} MiB. Split it.")
        return path.read_bytes()
    except OSError as error:
        raise PlayheadError(f"{path}: cannot be read ({error.strerror}). Check the path, or create it.") from None


def decode(content: bytes, path: Path) -> str:
    """A file's UTF-8 content as text, without any BOM."""
    try:
        return content.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise PlayheadError(f"{path}, line {line}: this is not UTF-8 text. Save the file as UTF-8.") from None


def read_text(path: Path) -> str:
    return decode(read_bytes(path), path).replace("\r\n", "\n").replace("\r", "\n")


def read_toml(file: Path) -> dict[str, Any]:
    try:
        return tomllib.loads(read_text(file))
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise PlayheadError(f"{file}: not valid TOML: {error}. Correct it there.") from None


def read_json(path: Path) -> Any:
    return parse_json(read_text(path), path)


def parse_json(text: str, path: Path, first_line: int = 1) -> Any:
    """Strict JSON from a part of a file. A fault is reported by its line in that file."""
    try:
        return jsonio.STRICT_DECODER.decode(text)
    except json.JSONDecodeError as error:
        location = f"{path}, line {first_line + error.lineno - 1}, column {error.colno}"
        raise PlayheadError(f"{location}: not valid JSON ({error.msg}). Correct it there.") from None
    except (ValueError, RecursionError) as error:
        raise PlayheadError(f"{path}, from line {first_line}: not usable JSON ({error}). Correct it.") from None


def convert(data: Any, into: type[Converted], path: Path | str, key: str = "", *, strict: bool = True) -> Converted:
    """Check parsed data against a Struct. A fault is reported by its file and dotted key."""
    try:
        return msgspec.convert(data, into, strict=strict)
    except msgspec.ValidationError as error:
        problem, _, json_path = str(error).partition(" - at `$")
    steps = re.findall(r"\.(\w+)", json_path)
    dotted_key = ".".join(filter(None, [key, *steps]))
    expected = _types_at(msgspec.inspect.type_info(into), steps)
    fields = [field.encode_name for each in expected for field in getattr(each, "fields", ())]
    # In "a number or `auto`", the words are not all the choices.
    choices = getattr(expected[0], "values", ()) if expected else ()
    cure = "Add it." if "missing required" in problem else "Correct the value."
    if unknown := re.fullmatch(r"Object contains unknown field `(.*)`", problem, re.DOTALL):
        problem = f"unknown key `{unknown[1]}`"
        cure = suggest(unknown[1], fields)
    elif choices and "missing required" not in problem:
        cure = f"Use one of: {', '.join(map(str, choices))}."
    problem = problem.replace("Object missing required field", "missing key")
    prefix = f"{path}: {dotted_key}" if dotted_key else path
    raise PlayheadError(f"{prefix}: {problem}. {cure}")


def _types_at(node: Any, steps: list[str]) -> list[Any]:
    """The declared types at the end of some field names, looking through lists and unions."""
    if inner := getattr(node, "type", None) or getattr(node, "item_type", None) or getattr(node, "value_type", None):
        return _types_at(inner, steps)
    if members := getattr(node, "types", None):
        return [found for member in members for found in _types_at(member, steps)]
    if not steps:
        return [node]
    named = [field for field in getattr(node, "fields", ()) if field.encode_name == steps[0]]
    return _types_at(named[0].type, steps[1:]) if named else []


def write_atomically(path: Path, content: bytes, mode: int | None = None) -> None:
    """Replace a file so that readers see the old content or the new, whenever the process dies."""
    # With plain strings, as every take comes this way and pathlib would double the cost.
    temporary = os.path.join(os.path.dirname(path), f".{os.urandom(8).hex()}.tmp")
    try:
        with open(temporary, "xb") as file:
            file.write(content)
        if mode is not None:
            os.chmod(temporary, mode)
        os.replace(temporary, path)
    except BaseException:
        Path(temporary).unlink(missing_ok=True)
        raise


def save(path: Path, content: bytes) -> None:
    """Write a file that the user asked for."""
    try:
        make_folder(path.parent)
        write_atomically(path.resolve(), content, path.stat().st_mode if path.exists() else None)
    except OSError as error:
        message = f"{path}: cannot be written ({error.strerror}), so it is unchanged. Check the folder and the disk."
        raise PlayheadError(message) from None


@contextmanager
def locked(path: Path) -> Iterator[None]:
    """Wait until no other thread or process is editing a file, and keep them waiting in turn. It cannot be nested.

    The lock is on the folder, since saving replaces the file, and so that no lock file is left behind.
    """
    with ExitStack() as stack:
        # Windows and some network file systems have no such lock.
        with suppress(ImportError, OSError):
            import fcntl

            folder = os.open(path.resolve().parent, os.O_RDONLY)
            stack.callback(os.close, folder)
            fcntl.flock(folder, fcntl.LOCK_EX)
        yield


def version_of(path: str) -> int | None:
    """A number that differs once the file has been changed or replaced. None if it is gone."""
    try:
        status = os.stat(path)
    except OSError:
        return None
    return hash((status.st_ino, status.st_size, status.st_mtime_ns))


def display_path(path: Path | None) -> str:
    """A path as short as it can be from the working folder."""
    absolute = Path(os.path.normpath(Path.cwd() / (path or "")))
    return str(absolute.relative_to(Path.cwd()) if absolute.is_relative_to(Path.cwd()) else absolute)


def make_folder(folder: Path) -> None:
    """Create a folder. `.playhead` may hold real traffic, so it keeps itself from git and from other users."""
    folder.mkdir(parents=True, exist_ok=True)
    for parent in (folder, *folder.parents):
        if parent.name == ".playhead" and not (parent / ".gitignore").exists():
            parent.chmod(0o700)
            (parent / ".gitignore").write_text("*\n")
