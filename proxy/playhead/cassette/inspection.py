"""Looking at cassettes as a whole: which there are, and what is wrong in them."""

import os
from collections.abc import Iterator
from pathlib import Path
from urllib.parse import parse_qsl

from playhead import jsonio
from playhead.cassette.cassette import Cassette
from playhead.cassette.contents import messages_of, read_take
from playhead.cassette.index import readable_takes
from playhead.cassette.loading import SUFFIXES, DamagedFileError, load_takes
from playhead.cassette.redaction import Redaction
from playhead.cassette.take import Take
from playhead.files import display_path
from playhead.privacy.personal import Finder
from playhead.privacy.secrets import SecretFinder, holds_credential, is_credential_parameter, is_real_key
from playhead.wire import api_for


def cassette_names(root: Path) -> list[str]:
    """Each folder that holds takes, and each other recorder's file that lies in the root itself."""
    names = []
    for folder, folders, files in os.walk(root):
        folders[:] = [name for name in folders if not name.startswith(".") and name.removesuffix(".d") not in files]
        takes = [name for name in files if name.lower().endswith(SUFFIXES) and not name.startswith(".")]
        name = Path(folder).relative_to(root).as_posix()
        if takes:
            names += takes if name == "." else [name]
    return sorted(names)


def takes_of(cassette: Cassette, damaged: list[DamagedFileError] | None = None) -> list[Take]:
    """In the order in which they were asked. Damage is an error, unless there is a list to note it in."""
    found = [] if damaged is None else damaged
    takes = sorted(readable_takes(cassette.files(), found), key=lambda take: (take.sample, take.order, take.place))
    if found and damaged is None:
        raise found[0]
    return takes


def problems_in(cassette: Cassette, secrets: SecretFinder, finder: Finder | None) -> Iterator[str]:
    """Damage, secrets and, with a finder, personal data. What was found is never quoted."""
    for file in cassette.files():
        damaged: list[DamagedFileError] = []
        try:
            takes = load_takes(file, damaged)
        except DamagedFileError as error:
            takes, damaged = [], [error]
        yield from map(str, damaged)
        for number, take in enumerate(takes, start=1):
            place = f"{display_path(file)}, take {number}" if len(takes) > 1 and not damaged else display_path(file)
            yield from (f"{place}: {problem}" for problem in _take_problems(take, secrets, finder))


def _take_problems(take: Take, secret_finder: SecretFinder, finder: Finder | None) -> Iterator[str]:
    request, response = take.request, take.response
    api = api_for(request.method, request.path)
    parameters = [pair for pair in parse_qsl(request.query) if is_credential_parameter(*pair, is_model_route=bool(api))]
    redaction = Redaction(secret_finder)
    read = read_take(take)
    if read and read[1].streamed and read[1].fault and response.status < 300 and not response.cut:
        yield "its stream is not whole. Delete it and record again."
    said = "\n".join(turn.text for turn in messages_of(take))
    headers = (*request.headers.items(), *response.headers.items())
    secrets = {
        **{f"the header `{name}`": True for name, value in headers if holds_credential(name, value)},
        "the URL": any(is_real_key(value) for _, value in parameters),
        "the request": redaction.request(request, {}).body != request.body,
        "the reply": redaction.response(response, api, is_stream=True).body != response.body,
    }
    if places := [place for place, is_found in secrets.items() if is_found]:
        yield f"a secret in {' and '.join(places)}. Revoke it, and record again through Playhead."
    text = said if read else f"{_text_in(request.body)}\n{_text_in(response.body)}"
    if finder and (kinds := sorted({span.kind for span in finder.find(text)})):
        yield f"personal data ({', '.join(kinds)}). Set [privacy] mask, and record again."


def _text_in(body: bytes) -> str:
    """Of JSON, only the strings: among an embedding's numbers, some pass any checksum."""
    try:
        return "\n".join(_strings(jsonio.loads(body)))
    except ValueError:
        return body.decode(errors="replace")


def _strings(value: jsonio.Json) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict | list):
        for item in value.values() if isinstance(value, dict) else value:
            yield from _strings(item)
