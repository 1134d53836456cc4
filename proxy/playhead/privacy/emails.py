"""Email addresses, told apart from file names and Git remotes."""

import re
from collections.abc import Iterator

from playhead.privacy.outline import hints

HINTS = hints(r"@(?<=\S@)", "%00")

# A letter or digit, but none of the scripts that run on into an address without a space.
_LETTER = r"[^\W_\u0e00-\u0eff\u2e80-\ud7ff]"
_MAILBOX_BACKWARDS = re.compile(rf"(?:{_LETTER}|[_.%+'-]){{0,63}}(?:{_LETTER}|_)")
# The screen's density in `icon@2x.png`, and the version in `widget@4.2.0-beta.one`.
_NO_HOST = r"[1-4](?:\.[0-9]{1,2})?[xX]\.|[0-9]+\.[0-9]+\.[0-9]"
_EXTENSION = r"(?i:png|jpe?g|gif|svg|webp|avif|ico|pdf|js|json|css)\b"
_DOMAIN = re.compile(
    rf"(?:@|%40)(?!{_NO_HOST})(?:(?>{_LETTER}|-){{1,63}}+\.){{1,8}}(?!{_EXTENSION})(?:(?!\d){_LETTER}){{2,24}}"
    rf"(?!{_LETTER})"
)


def find(text: str) -> Iterator[tuple[int, int]]:
    for domain in _DOMAIN.finditer(text):
        mailbox = _MAILBOX_BACKWARDS.match(text[max(0, domain.start() - 64) : domain.start()][::-1])
        if mailbox and mailbox[0][::-1] != "git":
            yield domain.start() - mailbox.end(), domain.end()
