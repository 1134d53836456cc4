"""Telling when a request has so much that is new to this process that reading it would hold up other clients."""

from cachetools import LRUCache

# Reading so much for the first time takes some tens of milliseconds.
_STEP_BYTES = 2**16
_SAMPLE_BYTES = 256
_MOST_SAMPLES = 512


class SeenBodies:
    """Samples of the bodies seen lately, at fixed offsets. A growing conversation keeps its earlier ones."""

    def __init__(self) -> None:
        self._samples: LRUCache[tuple[int, bytes], bool] = LRUCache(_MOST_SAMPLES)

    def is_mostly_new(self, body: bytes) -> bool:
        """Whether two steps or more of the body were not seen before. From now on they have been."""
        new = 0
        for start in range(_STEP_BYTES, len(body), _STEP_BYTES):
            sample = (start, body[start : start + _SAMPLE_BYTES])
            if not self._samples.get(sample):
                self._samples[sample] = True
                new += 1
        return new > 1
