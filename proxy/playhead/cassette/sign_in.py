"""Requests that exchange a credential for a token, as OAuth and AWS's STS do.

Their credentials are dropped from the take, as a header's are, so that a replay with dummy ones matches.
"""

from urllib.parse import parse_qsl, urlencode

from playhead import jsonio

_LONGEST_BODY = 2**16
_MARKS = {"grant_type", "grantType", "WebIdentityToken", "SAMLAssertion"}
# What a token is asked for. Everything else says who asks, or differs on every call.
_KEPT = {"grant_type", "grantType", "scope", "audience", "resource", "requested_token_type", "Action", "Version"}


def without_credentials(body: bytes) -> tuple[bytes, list[str]] | None:
    """A token request's body without its credentials, and those. None for any other body."""
    if len(body) > _LONGEST_BODY or not any(mark.encode() in body for mark in _MARKS):
        return None
    is_json = body.lstrip().startswith(b"{")
    try:
        fields = jsonio.loads(body) if is_json else dict(parse_qsl(body.decode(), strict_parsing=True))
    except ValueError:
        return None
    if _MARKS.isdisjoint(fields):
        return None
    kept = {name: value for name, value in fields.items() if name in _KEPT}
    dropped = [value for name, value in fields.items() if name not in _KEPT and isinstance(value, str)]
    return jsonio.dumps(kept) if is_json else urlencode(kept).encode(), dropped
