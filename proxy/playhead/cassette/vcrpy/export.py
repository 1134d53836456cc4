"""A cassette as the one file that stock vcrpy expects."""

from dataclasses import replace

from playhead.cassette.cassette import Cassette
from playhead.cassette.inspection import takes_of
from playhead.cassette.writing import dump_takes


def exported(cassette: Cassette) -> bytes:
    """vcrpy plays the takes of one URL in order, and knows nothing of samples or of replies that were cut."""
    takes = [take for take in takes_of(cassette) if take.sample == 0 and not take.response.cut]
    return dump_takes([replace(take, request=replace(take.request, upstream=None)) for take in takes])
