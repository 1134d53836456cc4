"""What the log and the console may say of a conversation."""

from collections.abc import Iterable
from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple

from cachetools import LRUCache
from msgspec import structs

from playhead import jsonio
from playhead.audit.conversations import Links, links_of
from playhead.audit.exchange import CalledTool, Exchange
from playhead.audit.transcript import transcript, transcript_of
from playhead.audit.turns import LoggedTurn
from playhead.audit.write.rows import LogEntry
from playhead.errors import RequestError
from playhead.jsonio import Json
from playhead.privacy.masking import Hide, Mask
from playhead.privacy.personal import Finder
from playhead.privacy.placeholders import Placeholders
from playhead.privacy.scrubbing import Scrubber
from playhead.privacy.secrets import SecretFinder
from playhead.review.drafts import Draft, DraftText
from playhead.settings import Settings
from playhead.wire.conversation import Conversation, Turn
from playhead.wire.model import call_text
from playhead.wire.redaction import placeholders_written

MAX_TEXT = 200_000
_MOST_LEARNT = 2000
# Dropped on each side of a cut, so that no cut leaves half of something unmasked.
_MARGIN = 500


class StoredTexts(NamedTuple):
    """An exchange's texts as a take would hold them, and what else the log needs beside the `Exchange`."""

    conversation: Conversation
    # For a retry, that of the app's own call.
    first_conversation: Conversation
    # The kinds of personal data that those may still hold.
    kinds: frozenset[str]
    calls: list[CalledTool]
    # What a retry told the model.
    complaint: str | None
    # What the app got, if that was not the reply as it stands.
    delivered: str | None
    # The id under which the provider keeps the earlier turns, and the one that it gave this reply.
    cited_id: str | None
    own_id: str | None
    contract_definition: str | None
    # For a miss, a detail with every difference.
    full_detail: str | None = None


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

    def entry_for(self, exchange: Exchange, texts: StoredTexts) -> LogEntry:
        """What the log may keep of an exchange."""
        placeholders = Placeholders(reserved=placeholders_written(texts.first_conversation, "stored"))
        turns = self._turns(texts.first_conversation, texts.kinds, placeholders)
        hide = self._hider(Mask(self._finder, placeholders=placeholders))
        reply = exchange.reply and _capped(exchange.reply, hide)
        calls = [
            CalledTool(name=self.label(call["name"]) or "", arguments=self._hidden(call["arguments"], placeholders))
            for call in texts.calls
        ]
        delivered = texts.delivered and _capped(texts.delivered, hide)
        said = " ".join(
            [delivered or reply or "", *(call_text(call["name"], jsonio.to_text(call["arguments"])) for call in calls)]
        )
        scope = jsonio.dumps_text([exchange.run, exchange.token_name])
        links = links_of(turns, said, scope, texts.cited_id, texts.own_id) if exchange.is_model_call else Links()
        if self._setting == "full":
            turns = self._turns(texts.conversation, texts.kinds, placeholders) if texts.complaint else turns
        elif texts.complaint:
            # A retry quotes the refused reply. The rest of its conversation is in the first attempt's row.
            turns = (LoggedTurn.of("user", f"user: {_capped(self.scrubber().text(texts.complaint), hide)}"),)
        turns = turns or (LoggedTurn.of("user", hide(exchange.prompt or "")),)
        # The log keeps a contract's definition only with a refusal.
        definition = None
        if exchange.reasons and texts.contract_definition:
            definition = self._logged_definition(texts.contract_definition)
        if self._setting == "none":
            return LogEntry(self._row(exchange, None, []), (), links, None, definition)
        is_withheld = self._setting == "masked" and exchange.verdict == "refused"
        row = self._row(exchange, None, []) if is_withheld else self._row(exchange, reply, calls)
        row.detail = texts.full_detail or row.detail
        return LogEntry(row, turns, links, delivered, definition)

    def warm_up(self, conversation: Conversation, kinds: frozenset[str]) -> None:
        """Work out what `entry_for` needs of each turn, so that it is remembered."""
        self._turns(conversation, kinds, Placeholders(reserved=placeholders_written(conversation, "stored")))
        transcript_of(conversation)

    def _logged_definition(self, definition: str) -> str:
        """A contract without its secrets. Its rules' code holds their complaints, so it is kept as any text is."""
        keys = jsonio.as_object(jsonio.loads(definition.encode()))
        code = keys.pop("code", {})
        hide = self.hider()
        kept = {name: source and hide(source) if self._setting != "none" else None for name, source in code.items()}
        return jsonio.dumps_text(jsonio.map_texts(keys, self.scrubber().text) | ({"code": kept} if kept else {}))

    def _hidden(self, value: Json, placeholders: Placeholders) -> Json:
        try:
            value = value if self._setting == "full" else Mask(self._finder, placeholders=placeholders).value(value)
        except RequestError as error:
            return f"[not shown: {error}]"
        return jsonio.map_texts(value, jsonio.printable)

    def _row(self, exchange: Exchange, reply: str | None, calls: list[CalledTool]) -> Exchange:
        return structs.replace(
            exchange,
            app=self.label(exchange.app),
            run=self.label(exchange.run),
            model=self.label(exchange.model),
            cassette=self.label(exchange.cassette),
            finish=self.label(exchange.finish),
            tool_calls=exchange.tool_calls and tuple(self.label(name) or "" for name in exchange.tool_calls),
            reasons=tuple(replace(reason, field=self.label(reason.field)) for reason in exchange.reasons),
            conversation=self.label(exchange.conversation),
            prompt=None,
            reply=reply,
            detail=None if self._setting == "none" else exchange.detail,
            answer=None,
            calls=calls,
            draft=exchange.draft and self._with_logged_text(exchange.draft),
        )

    def logged_draft(self, text: DraftText, is_refused: bool) -> DraftText | None:
        """A draft's texts as the log may keep them, under one numbering."""
        if self._setting == "none":
            return None
        answer = "" if is_refused and self._setting == "masked" else text.answer
        hide = self.hider("\n".join([text.question, answer, *text.sources, text.final or "", *text.final_sources]))
        return DraftText(
            _capped(text.question, hide),
            _capped(answer, hide),
            tuple(map(hide, text.sources)),
            text.final and _capped(text.final, hide),
            tuple(map(hide, text.final_sources)),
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

    def _turns(
        self, conversation: Conversation, kinds: frozenset[str], placeholders: Placeholders
    ) -> tuple[LoggedTurn, ...]:
        mask = Mask(self._finder, kinds, placeholders=placeholders)
        hide = self._hider(mask)

        def logged(turn: Turn) -> LoggedTurn | None:
            return LoggedTurn.of(turn.messages[0].role, hide(transcript(turn.messages))) if turn.messages else None

        return tuple(
            filter(None, conversation.map("log", (self._setting, mask.settings), logged, placeholders.entries))
        )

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
