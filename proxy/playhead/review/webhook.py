"""Telling the app of each decision, signed as the Standard Webhooks specification describes, until it answers 2xx."""

import asyncio
import base64
import hmac
import logging
import os
import time

import aiohttp

from playhead import jsonio
from playhead.database.store import Row, Store
from playhead.errors import PlayheadError
from playhead.review import inbox
from playhead.settings import Settings

logger = logging.getLogger("playhead")

_TIMEOUT_SECONDS = 10
_BATCH = 20


class Webhook:
    """The sender of decisions to `review.webhook`."""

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
        """Sends a batch of the decisions that are due, and records which of them the app took."""
        decisions = await asyncio.to_thread(_claim_due, store)
        if not decisions:
            return
        async with aiohttp.ClientSession(timeout=aiohttp.ClientTimeout(_TIMEOUT_SECONDS)) as session:
            problems = await asyncio.gather(*(self._send(session, decision) for decision in decisions))
        ids = [decision["id"] for decision in decisions]
        await asyncio.to_thread(_record_results, store, dict(zip(ids, problems, strict=True)))

    async def _send(self, session: aiohttp.ClientSession, decision: Row) -> str | None:
        """Posts one decision, and returns what went wrong, if anything did."""
        body = jsonio.dumps(decision)
        timestamp = str(int(time.time()))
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
    with store.open(write=True) as db:
        if not inbox.has_due_delivery(db):  # which spares taking the write lock
            return []
        return inbox.claim_due_deliveries(db, _BATCH, seconds=3 * _TIMEOUT_SECONDS)


def _record_results(store: Store, problems: dict[str, str | None]) -> None:
    with store.open(write=True) as db:
        for draft_id, problem in problems.items():
            if problem is None:
                inbox.mark_taken(db, draft_id)
                continue
            pause = inbox.postpone_delivery(db, draft_id)
            logger.warning("The webhook did not take draft %s (%s). Trying again in %d s.", draft_id, problem, pause)
