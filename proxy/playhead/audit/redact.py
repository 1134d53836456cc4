"""What the log and the console may say of a conversation."""

from collections.abc import Callable
from dataclasses import replace
from functools import lru_cache

from msgspec import structs

from playhead import jsonio
from playhead.audit.exchange import Exchange
from playhead.contract.retrying import HEADING
from playhead.errors import RequestError
from playhead.privacy.masking import Mask
from playhead.privacy.personal import Finder
from playhead.privacy.secrets import Scrubber
from playhead.review.drafts import Draft, DraftText

MAX_TEXT = 200_000


class Redactor:
    def __init__(self, setting: str, finder: Finder) -> None:
        self._setting = setting
        self._finder = finder
        self.label = lru_cache(maxsize=1024)(self._label)

    def hider(self, source: str = "") -> Callable[[str], str]:
        """Makes texts safe to show. The same value gets the same placeholder in each text that it is given."""
        scrubber = Scrubber()
        mask = None if self._setting == "full" else Mask(self._finder, source=source)

        def hide(text: str) -> str:
            try:
                return jsonio.printable(scrubber.text(text) if mask is None else mask.text(scrubber.text(text)))
            except RequestError as error:
                return f"[not shown: {error}]"

        return hide

    def loggable(self, exchange: Exchange) -> Exchange:
        """A copy that holds only what may be stored or printed."""
        hide = self.hider(exchange.prompt or "")
        prompt, reply = self._kept_texts(exchange)
        return structs.replace(
            exchange,
            app=self.label(exchange.app),
            run=self.label(exchange.run),
            model=self.label(exchange.model),
            cassette=self.label(exchange.cassette),
            finish=self.label(exchange.finish),
            tool_calls=exchange.tool_calls and tuple(self.label(name) or "" for name in exchange.tool_calls),
            reasons=tuple(replace(reason, field=self.label(reason.field)) for reason in exchange.reasons),
            prompt=prompt and _capped(prompt, hide),
            reply=reply and _capped(reply, hide),
            detail=None if self._setting == "none" else exchange.detail,
            answer=None,
            draft=exchange.draft and self._with_lasting_text(exchange.draft),
        )

    def lasting(self, text: str) -> str | None:
        return None if self._setting == "none" else _capped(text, self.hider())

    def _with_lasting_text(self, draft: Draft) -> Draft:
        draft = replace(draft, app=self.label(draft.app), reasons=self.label(draft.reasons) or "")
        text, hide = draft.text, self.hider()
        if self._setting == "none":
            return draft
        answer = "" if draft.reasons and self._setting == "masked" else text.answer
        lasting = DraftText(_capped(text.question, hide), _capped(answer, hide), tuple(map(hide, text.sources)))
        return replace(draft, lasting_text=lasting)

    def _kept_texts(self, exchange: Exchange) -> tuple[str | None, str | None]:
        prompt, reply = exchange.prompt, exchange.reply
        if self._setting != "masked":
            return (prompt, reply) if self._setting == "full" else (None, None)
        if prompt and exchange.attempt > 1:
            # A retry quotes the refused reply. The rest of its conversation is in the first attempt's row.
            prompt = "user: " + "".join(prompt.rpartition(HEADING)[1:])
        return prompt, None if exchange.verdict == "refused" else reply

    def _label(self, label: str | None) -> str | None:
        return label and self.hider()(label[:2000])[:300]


def _capped(text: str, hide: Callable[[str], str]) -> str:
    if len(text) <= MAX_TEXT:
        return hide(text)
    # Each half is masked with a margin that is then dropped, so that no cut leaves half of something unmasked.
    half, margin = MAX_TEXT // 2, 500
    return f"{hide(text[:half])[:-margin]}\n[... {len(text):,} characters in all ...]\n{hide(text[-half:])[margin:]}"
