"""The answer to a request that a cassette does not hold: what differed, and the command that records it."""

import asyncio
import shlex

from playhead.audit.redact import Redactor
from playhead.cassette.miss import explain_miss
from playhead.errors import RequestError
from playhead.pipeline.player import Claim

MISS = "cassette_miss"


async def miss_error(claim: Claim, text: Redactor) -> RequestError:
    await claim.shelf.index(claim.cassette)
    request, name = claim.request, text.label(claim.cassette.name)
    if recorded := claim.recorded_count():
        lines = [f"This request was recorded {recorded}, asked {claim.slot.place + 1} in this run."]
    else:
        lines = await asyncio.to_thread(
            explain_miss, claim.cassette, request.stored, request.key, claim.slot, text.hider()
        )
    where = f"cassette `{name}`" if name else "the scratch cassette"
    command = claim.run.record_command or _serve_command(name, claim.shelf.settings.repeats)
    message = [f"no take for this request in {where}.", *(f"  {line}" for line in lines), f"To record it: {command}"]
    return RequestError(400, MISS, "\n".join(message))


def _serve_command(cassette: str | None, repeats: str | None) -> str:
    options = (["--cassette", cassette] if cassette else []) + (["--repeats", repeats] if repeats else [])
    return shlex.join(["playhead", "serve", "--mode", "auto", *options])
