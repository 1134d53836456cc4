"""The takes under a folder, as it is now or as a git commit has it."""

import os
import subprocess
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from playhead.cassette.index import readable_takes
from playhead.cassette.loading import SUFFIXES, DamagedFileError
from playhead.cassette.take import Take
from playhead.errors import PlayheadError
from playhead.files import display_path


class Tree:
    """A folder with cassettes at any depth, one cassette, or another recorder's file."""

    def __init__(self, location: Path) -> None:
        self.damaged: list[DamagedFileError] = []
        self._is_file = location.is_file()
        self.root = location.parent if self._is_file else location
        self._folders = _files_by_folder(location.with_name(f"{location.name}.d") if self._is_file else location)
        if self._is_file:
            self._folders = {".": [location, *self._folders.get(".", [])]}

    def __bool__(self) -> bool:
        return bool(self._folders)

    @property
    def is_one_cassette(self) -> bool:
        return self._folders.keys() == {"."}

    def forget_what_is_also_in(self, other: "Tree") -> None:
        """Drop from both trees the folders whose files are the same, which spares parsing most of a large tree."""
        for name in self._folders.keys() & other._folders.keys():
            if _contents(self._folders[name]) == _contents(other._folders[name]):
                del self._folders[name]
                del other._folders[name]

    def cassettes(self, *, as_one: bool) -> dict[str, list[Take]]:
        """Each cassette's takes in the order in which they were asked. Read `as_one`, its name is empty."""
        cassettes = defaultdict(list)
        for files in self._folders.values():
            for take in readable_takes(files, self.damaged):
                cassettes["" if as_one else self._name_of(take)].append(take)
        for takes in cassettes.values():
            takes.sort(key=lambda take: (take.sample, take.order, take.place))
        return dict(cassettes)

    def _name_of(self, take: Take) -> str:
        file = take.id.file.relative_to(self.root)
        return (file if take.is_foreign else file.parent).as_posix()


@contextmanager
def committed(location: Path, ref: str) -> Iterator[Path]:
    """The path of a temporary copy of the location as the commit has it. Nothing is there if the commit lacks it."""
    location = location.resolve()
    nearest_folder = next(folder for folder in (location, *location.parents) if folder.is_dir())
    outside = f"{display_path(location)} is not in a git repository. Compare two folders with `diff OLD NEW`."
    top = Path(os.fsdecode(_git(nearest_folder, outside, "rev-parse", "--show-toplevel").rstrip(b"\r\n")))
    unknown = f"git knows no commit `{ref}`. Check the name; in a shallow clone, fetch that commit first."
    commit = _git(top, unknown, "rev-parse", "--verify", "--quiet", "--end-of-options", f"{ref}^{{commit}}")
    path = location.relative_to(top)
    with TemporaryDirectory(prefix="playhead-") as temporary:
        # An index of its own leaves the user's alone, and a checkout, unlike an archive, runs filters such as LFS.
        index = f"{temporary}/index"
        failed = f"git could not read {display_path(location)} at `{ref}`."
        _git(top, failed, "read-tree", commit.decode().strip(), index=index)
        names = _git(top, failed, "--literal-pathspecs", "ls-files", "-z", "--", str(path), f"{path}.d", index=index)
        _git(top, failed, "checkout-index", "-z", "--stdin", f"--prefix={temporary}/files/", index=index, stdin=names)
        yield Path(temporary, "files", path)


def _git(folder: Path, problem: str, *arguments: str, index: str | None = None, stdin: bytes = b"") -> bytes:
    variables = dict(os.environ) | ({"GIT_INDEX_FILE": index} if index else {})
    try:
        done = subprocess.run(["git", *arguments], cwd=folder, env=variables, input=stdin, capture_output=True)
    except FileNotFoundError:
        raise PlayheadError("--git needs git. Install it, or compare two folders with `diff OLD NEW`.") from None
    if done.returncode:
        raise PlayheadError(f"{problem}\n{done.stderr.decode(errors='replace')}".strip())
    return done.stdout


def _files_by_folder(root: Path) -> dict[str, list[Path]]:
    found = {}
    for folder, folders, names in os.walk(root):
        folders[:] = [name for name in folders if not name.startswith(".")]
        takes = [name for name in sorted(names) if name.lower().endswith(SUFFIXES) and not name.startswith(".")]
        if takes:
            found[Path(folder).relative_to(root).as_posix()] = [Path(folder, name) for name in takes]
    return found


def _contents(files: list[Path]) -> object:
    """Equal for equal files, and for none that cannot be read: loading those reports them."""
    try:
        return [(file.name, file.read_bytes()) for file in files]
    except OSError:
        return object()
