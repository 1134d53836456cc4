"""Telling the app of each decision, signed as the Standard Webhooks specification describes, until it answers 2xx."""

import asyncio
import base64
import hmac
import logging
import os
import time

import aiohttp

from playhead import clock, jsonio
from playhead.database.store import Row, Store
from playhead.errors import PlayheadError
from playhead.review import inbox
from playhead.settings import Settings

logger = logging.getLogger("playhead")

_TIMEOUT_SECONDS = 10
_LONGEST_PAUSE_SECONDS = 600
_AT_ONCE = 20


class Webhook:
    def __init__(self, settings: Settings) -> None:
        self._url = settings.review.webhook or ""
        variable = settings.review.secret_env
        secret = os.environ.get(variable, "").strip()
        try:
            self._key = base64.b64decode(secret[6:], validate=True) if secret.startswith("whsec_") else secret.encode()
        except ValueError:
            self._key = b""
        if len(self._key) < 16:
            raise PlayheadError(
                f"{settings.file}: review.webhook is signed with {variable}. Set it to 16 characters or more."
            )

    async def deliver_due(self, store: Store) -> None:
        if decisions := await asyncio.to_thread(_claim_due, store):
            async with aiohttp.ClientSession(timeout=aiohttp.ClientTimeout(_TIMEOUT_SECONDS)) as session:
                problems = await asyncio.gather(*(self._send(session, decision) for decision in decisions))
            await asyncio.to_thread(
                _note_results, store, dict(zip((each["id"] for each in decisions), problems, strict=True))
            )

    async def _send(self, session: aiohttp.ClientSession, decision: Row) -> str | None:
        """What went wrong, if anything did."""
        body, timestamp = jsonio.dumps(decision), str(int(time.time()))
        signature = hmac.digest(self._key, f"{decision['id']}.{timestamp}.".encode() + body, "sha256")
        headers = {
            "content-type": "application/json",
            "webhook-id": decision["id"],
            "webhook-timestamp": timestamp,
            "webhook-signature": f"v1,{base64.b64encode(signature).decode()}",
        }
        try:
            async with session.post(self._url, data=body, headers=headers, allow_redirects=False) as response:
                return None if 200 <= response.status < 300 else f"it answered {response.status}"
        except (aiohttp.ClientError, TimeoutError) as error:
            return type(error).__name__


def _claim_due(store: Store) -> list[Row]:
    """Putting the next try off keeps other replicas from sending the same decisions meanwhile."""
    due = "select id from draft_log where next_try_at <= ? order by next_try_at limit ?"
    with store.open(write=True) as db:
        if db.value(due, [clock.now(), 1]) is None:
            return []
        with db.writing():
            ids = [draft_id for (draft_id,) in db.execute(due, [clock.now(), _AT_ONCE]).fetchall()]
            claims = [[clock.now(3 * _TIMEOUT_SECONDS), draft_id] for draft_id in ids]
            db.execute_many("update draft_log set tries = tries + 1, next_try_at = ? where id = ?", claims)
            return [inbox.decision(db, draft_id) for draft_id in ids]


def _note_results(store: Store, problems: dict[str, str | None]) -> None:
    with store.open(write=True) as db:
        for draft_id, problem in problems.items():
            if problem is None:
                inbox.mark_taken(db, draft_id)
                continue
            tries = db.value("select tries from draft_log where id = ?", [draft_id]) or 1
            pause = min(2 ** min(tries - 1, 10), _LONGEST_PAUSE_SECONDS)
            db.execute(
                "update draft_log set next_try_at = ? where id = ? and next_try_at is not null",
                [clock.now(pause), draft_id],
            )
            logger.warning("The webhook did not take draft %s (%s). Trying again in %d s.", draft_id, problem, pause)
