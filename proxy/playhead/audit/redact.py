"""What the log and the console may say of a conversation."""

from collections.abc import Iterable
from dataclasses import replace
from functools import lru_cache

from cachetools import LRUCache
from msgspec import structs

from playhead import jsonio
from playhead.audit.exchange import Exchange
from playhead.audit.transcript import join_transcripts, transcript
from playhead.errors import RequestError
from playhead.privacy.masking import Hide, Mask
from playhead.privacy.personal import Finder
from playhead.privacy.placeholders import Placeholders
from playhead.privacy.scrubbing import Scrubber
from playhead.privacy.secrets import SecretFinder
from playhead.review.drafts import Draft, DraftText
from playhead.settings import Settings
from playhead.wire.conversation import Conversation, Turn
from playhead.wire.redaction import placeholders_written

MAX_TEXT = 200_000
_MOST_LEARNT = 2000
# Dropped on each side of a cut, so that no cut leaves half of something unmasked.
_MARGIN = 500


class Redactor:
    """Takes secrets out of text and, unless `[audit] text` is `full`, personal data."""

    def __init__(self, settings: Settings, finder: Finder, secret_finder: SecretFinder) -> None:
        self._setting = settings.audit.text
        self._finder = finder
        # These names are the operator's own words, and a confined app finds its drafts by its name.
        self._apps = settings.apps.keys()
        self._secret_finder = secret_finder
        self._learnt: LRUCache[str, None] = LRUCache(_MOST_LEARNT)
        self.label = lru_cache(maxsize=1024)(self._label)

    def learn(self, secrets: Iterable[str]) -> None:
        """Hide these too from now on. A gate's report quotes replies, which may echo the secrets of their requests."""
        self._learnt.update(dict.fromkeys(secrets))

    def scrubber(self) -> Scrubber:
        """A new scrubber that knows what has been learnt."""
        scrubber = Scrubber(finder=self._secret_finder)
        scrubber.learn(*self._learnt)
        return scrubber

    def hider(self, source: str = "", *, always_masks: bool = False) -> Hide:
        """A function that makes texts safe to show, giving a value the same placeholder in each."""
        return self._hider(Mask(self._finder, source=source), self.scrubber(), always_masks=always_masks)

    def loggable(
        self, exchange: Exchange, conversation: Conversation, kinds: frozenset[str], complaint: str | None
    ) -> Exchange:
        """A copy that holds only what may be stored or printed.

        The stored `conversation` may still hold personal data of these `kinds`. A retry has its `complaint`.
        """
        placeholders = Placeholders(reserved=placeholders_written(conversation))
        hide = self._hider(Mask(self._finder, placeholders=placeholders))
        prompt = reply = None
        if self._setting == "masked" and complaint:
            # A retry quotes the refused reply. The rest of its conversation is in the first attempt's row.
            prompt = f"user: {_capped(complaint, self.hider())}"
        elif self._setting != "none":
            prompt = self._transcript(conversation, kinds, placeholders) or hide(exchange.prompt or "")
        if self._setting == "full" or (self._setting == "masked" and exchange.verdict != "refused"):
            reply = exchange.reply and _capped(exchange.reply, hide)
        return structs.replace(
            exchange,
            app=self.label(exchange.app),
            run=self.label(exchange.run),
            model=self.label(exchange.model),
            cassette=self.label(exchange.cassette),
            finish=self.label(exchange.finish),
            tool_calls=exchange.tool_calls and tuple(self.label(name) or "" for name in exchange.tool_calls),
            reasons=tuple(replace(reason, field=self.label(reason.field)) for reason in exchange.reasons),
            prompt=prompt,
            reply=reply,
            detail=None if self._setting == "none" else exchange.detail,
            answer=None,
            calls=[],
            draft=exchange.draft and self._with_logged_text(exchange.draft),
        )

    def logged_draft(self, text: DraftText, is_refused: bool) -> DraftText | None:
        """A draft's texts as the log may keep them, under one numbering."""
        if self._setting == "none":
            return None
        answer = "" if is_refused and self._setting == "masked" else text.answer
        hide = self.hider("\n".join([text.question, answer, *text.sources, text.final or ""]))
        return DraftText(
            _capped(text.question, hide),
            _capped(answer, hide),
            tuple(map(hide, text.sources)),
            text.final and _capped(text.final, hide),
        )

    def unmasked_kinds(self, conversation: Conversation, kinds: frozenset[str], reply: str) -> list[str]:
        """Which of these kinds of personal data are in a stored request and its reply."""

        def kinds_in(text: str) -> set[str]:
            return {span.kind for span in self._finder.find(text[:MAX_TEXT], kinds)}

        def kinds_in_turn(turn: Turn) -> set[str]:
            return kinds_in(transcript(turn.messages))

        context = (self._finder, kinds)
        try:
            found = conversation.map("kinds", context, kinds_in_turn)
            return sorted(kinds_in(reply).union(*found))
        except RequestError:
            return []  # a slow pattern, which the log's row reports

    def _hider(self, mask: Mask, scrubber: Scrubber | None = None, *, always_masks: bool = False) -> Hide:
        """Without a scrubber it is for texts that have been scrubbed."""

        def hide(text: str) -> str:
            try:
                text = scrubber.text(text) if scrubber else text
                return jsonio.printable(mask.text(text) if always_masks or self._setting != "full" else text)
            except RequestError as error:
                return f"[not shown: {error}]"

        return hide

    def _transcript(self, conversation: Conversation, kinds: frozenset[str], placeholders: Placeholders) -> str:
        mask = Mask(self._finder, kinds, placeholders=placeholders)
        hide = self._hider(mask)
        context = (self._setting, mask.settings)
        texts = conversation.map(
            "log", context, lambda turn: _capped(transcript(turn.messages), hide), placeholders.entries
        )
        return _capped(join_transcripts(texts), str)

    def _with_logged_text(self, draft: Draft) -> Draft:
        draft = replace(draft, app=self.label(draft.app), reasons=self.label(draft.reasons) or "")
        return replace(draft, logged_text=self.logged_draft(draft.text, bool(draft.reasons)))

    def _label(self, label: str | None) -> str | None:
        if label in self._apps:
            return label
        return label and self.hider()(label[:2000])[:300]


def _capped(text: str, hide: Hide) -> str:
    if len(text) <= MAX_TEXT:
        return hide(text)
    start = hide(text[: MAX_TEXT // 2])[:-_MARGIN]
    end = hide(text[-MAX_TEXT // 2 :])[_MARGIN:]
    return f"{start}\n[... {len(text):,} characters in all ...]\n{end}"
