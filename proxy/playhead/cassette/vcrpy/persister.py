"""Lets vcrpy read Playhead's folders: `my_vcr.register_persister(VcrPersister)`."""

import os
from pathlib import Path
from typing import Any

from vcr.persisters.filesystem import FilesystemPersister
from vcr.serialize import deserialize
from vcr.serializers import yamlserializer

from playhead.cassette.cassette import Cassette
from playhead.cassette.key import Keyer
from playhead.cassette.vcrpy.export import exported
from playhead.errors import PlayheadError
from playhead.settings.tables import MatchTable


class VcrPersister:
    """A path that is not one of Playhead's folders is left to vcrpy's own persister."""

    @staticmethod
    def load_cassette(cassette_path: str | os.PathLike[str], serializer: Any) -> Any:
        if folder := _folder(Path(cassette_path)):
            return deserialize(exported(Cassette(folder.name, folder, Keyer(MatchTable()))).decode(), yamlserializer)
        return FilesystemPersister.load_cassette(cassette_path, serializer)

    @staticmethod
    def save_cassette(cassette_path: str | os.PathLike[str], cassette_dict: Any, serializer: Any) -> None:
        if folder := _folder(Path(cassette_path)):
            raise PlayheadError(f"{folder}: vcrpy would store keys in it. Record new takes with `playhead run`.")
        FilesystemPersister.save_cassette(cassette_path, cassette_dict, serializer)


def _folder(path: Path) -> Path | None:
    """pytest-recording adds `.yaml` to every name."""
    return next(filter(Path.is_dir, [path] if path.exists() else [path.with_suffix("")]), None)
