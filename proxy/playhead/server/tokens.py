"""Who may use a proxy that others can reach. The file holds only digests, so reading it gives nobody a token."""

import hashlib
import logging
import os
import re
import secrets
from pathlib import Path
from typing import Literal, get_args

import msgspec

from playhead import files, jsonio
from playhead.errors import PlayheadError, suggest
from playhead.settings.tables import TOKEN_NAME, Table

logger = logging.getLogger("playhead")

Role = Literal["app", "auditor", "reviewer"]
PREFIX = "sk-playhead-"  # which the scrubber knows for a key


class Principal(Table):
    """The app or person that a token belongs to."""

    name: str
    role: Role
    sha256: str


class _TokensFile(Table):
    format: Literal[1]
    tokens: list[Principal]


class Tokens:
    """The tokens file."""

    def __init__(self, file: Path) -> None:
        self.file = file
        self._version = files.version_of(str(file))
        self._by_digest = self._read()
        self.is_damaged = False

    @property
    def principals(self) -> list[Principal]:
        return list(self._by_digest.values())

    def refresh(self) -> None:
        """Reads the file again if it has changed. One that cannot be read holds no token."""
        version = files.version_of(str(self.file))
        if version == self._version and not self.is_damaged:
            return
        self._version = version
        try:
            self._by_digest = self._read()
            self.is_damaged = False
        except PlayheadError as error:
            if not self.is_damaged:
                logger.warning("No token is accepted until this is mended: %s", error)
            self._by_digest = {}
            self.is_damaged = True

    def principal_of(self, token: str) -> Principal | None:
        """Whose token this is, if anyone's."""
        return self._by_digest.get(_digest(token))

    def add(self, role: Role, name: str) -> str:
        """Makes a token and returns it. Only its digest is saved."""
        if not re.fullmatch(TOKEN_NAME, name):
            raise PlayheadError("A token's name is up to 64 letters, digits, `.`, `-` and `_`. Choose another.")
        if any(principal.name == name for principal in self.principals):
            raise PlayheadError(f"There is already a token named `{name}`. Remove it first, or choose another name.")
        token = f"{PREFIX}1{secrets.token_hex(20)}"
        self._save([*self.principals, Principal(name=name, role=role, sha256=_digest(token))])
        return token

    def add_for_each_role(self, folder: Path) -> None:
        """Makes a token for each role and writes it to `folder/ROLE.token`, which only this user can read."""
        previous_umask = os.umask(0o077)
        try:
            folder.mkdir(parents=True, exist_ok=True)
            for role in get_args(Role):
                with (folder / f"{role}.token").open("w") as file:
                    print(self.add(role, role), file=file)
        except OSError as error:
            raise PlayheadError(f"{folder}: cannot be written ({error.strerror}). Choose another folder.") from None
        finally:
            os.umask(previous_umask)

    def remove(self, name: str) -> None:
        if name not in (names := [principal.name for principal in self.principals]):
            raise PlayheadError(f"No token is named `{name}`. {suggest(name, names)}")
        self._save([principal for principal in self.principals if principal.name != name])

    def _read(self) -> dict[str, Principal]:
        principals = (
            files.convert(files.read_json(self.file), _TokensFile, self.file).tokens if self.file.exists() else []
        )
        return {principal.sha256: principal for principal in principals}

    def _save(self, principals: list[Principal]) -> None:
        files.save(self.file, jsonio.dumps(msgspec.to_builtins(_TokensFile(format=1, tokens=principals)), indent=True))
        self._by_digest = self._read()


def _digest(token: str) -> str:
    return hashlib.sha256(jsonio.encode(token)).hexdigest()
