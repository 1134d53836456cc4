"""What the log and the console may say of a conversation."""

from collections.abc import Callable
from dataclasses import replace
from functools import lru_cache

from playhead import jsonio
from playhead.audit.exchange import Exchange
from playhead.privacy.masking import Mask
from playhead.privacy.personal import Finder
from playhead.privacy.secrets import Scrubber
from playhead.wire.model import Turn

MAX_TEXT = 200_000


class TextPolicy:
    def __init__(self, setting: str, finder: Finder) -> None:
        self._setting = setting
        self._finder = finder
        self.label = lru_cache(maxsize=1024)(self._label)

    def hider(self, source: str = "") -> Callable[[str], str]:
        """Makes texts safe to show. The same value gets the same placeholder in each text that it is given."""
        scrubber = Scrubber()
        if self._setting == "full":
            return lambda text: jsonio.printable(scrubber.text(text))
        mask = Mask(self._finder, source=source)
        return lambda text: jsonio.printable(mask.text(scrubber.text(text)))

    def loggable(self, exchange: Exchange) -> Exchange:
        """A copy that holds only what may be stored or printed."""
        hide = self.hider(exchange.prompt or "")
        keeps_reply = self._setting == "full" or (self._setting == "masked" and exchange.verdict != "refused")
        prompt, reply = exchange.prompt if self._setting != "none" else None, exchange.reply if keeps_reply else None
        return replace(
            exchange,
            app=self.label(exchange.app),
            run=self.label(exchange.run),
            model=self.label(exchange.model),
            cassette=self.label(exchange.cassette),
            finish=self.label(exchange.finish),
            tool_calls=tuple(self.label(name) or "" for name in exchange.tool_calls),
            reasons=tuple(replace(reason, field=self.label(reason.field)) for reason in exchange.reasons),
            prompt=prompt and _capped(prompt, hide),
            reply=reply and _capped(reply, hide),
            detail=None if self._setting == "none" else exchange.detail,
            answer=None,
        )

    def _label(self, label: str | None) -> str | None:
        return label and self.hider()(label[:2000])[:300]


def transcript(turns: list[Turn]) -> str:
    return "\n\n".join(f"{turn.role}: {turn.text}" for turn in turns)


def _capped(text: str, hide: Callable[[str], str]) -> str:
    if len(text) <= MAX_TEXT:
        return hide(text)
    # Each half is masked with a margin that is then dropped, so that no cut leaves half of something unmasked.
    half, margin = MAX_TEXT // 2, 500
    return f"{hide(text[:half])[:-margin]}\n[... {len(text):,} characters in all ...]\n{hide(text[-half:])[margin:]}"
