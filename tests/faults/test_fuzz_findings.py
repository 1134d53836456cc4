"""What scripts/fuzz has found, and the inputs from which it starts."""

import json

import pytest

from tests.support.fuzzing import TARGETS
from tests.support.recordings import interaction

FINDINGS = {
    "half an emoji outside a body": (
        "cassette",
        json.dumps({"interactions": [interaction(request={"method": "\ud83d"})]}),
    ),
    "NaN beside a big number": ("key", '{"seed": 1e30, "top_p": NaN, "top_k": 1e400}'),
}


@pytest.mark.parametrize("name", FINDINGS)
def test_an_input_that_once_broke_its_target_no_longer_does(name):
    target, text = FINDINGS[name]
    check, _ = TARGETS[target]

    check(text.encode())


@pytest.mark.parametrize("target", TARGETS)
def test_each_target_holds_for_its_seeds(target):
    check, seeds = TARGETS[target]

    for seed in seeds():
        check(seed)
