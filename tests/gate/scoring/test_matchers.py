import json

import pytest

from tests.support.suite import why


def verdict(suite, expect, row, reply, **keys):
    suite.settings(expect=expect, **keys)
    suite.golden([{"id": "t1", "request": "Ticket 1", **row}])
    suite.replies[1] = reply
    return why(suite.gate(code=2)).get("t1", [])


@pytest.mark.parametrize(
    ("matcher", "expected", "got", "is_right"),
    [
        ('"exact"', 1, 1.0, True),
        ('"exact"', 1, True, False),
        ('"exact"', 1, "1", False),
        ('"exact"', "bug", "Bug", False),
        ('"exact"', "cafe\u0301", "caf\u00e9", True),
        ('"exact"', None, None, True),
        ('"exact"', {"a": [0]}, {"a": [False]}, False),
        ('"one_of"', ["bug", "other"], "other", True),
        ('"one_of"', [1, 2], True, False),
        ('"contains"', ["refund", "30 days"], "A Refund within 30 days.", True),
        ('"contains"', ["refund", "30 days"], "A refund.", False),
        ('"contains"', "vip", ["new", "vip"], True),
        ('"contains"', "vip", ["not-vip"], False),
        ('"contains"', "none", None, False),
        ('"pattern"', r"^INV-\d+$", "INV-12", True),
        ('"pattern"', r"^INV-\d+$", "INV-", False),
        ('"pattern"', "^$", "", True),
        ("{ margin = 0.1 }", 1.0, 1.1, True),
        ("{ margin = 0.1 }", 1.0, 1.11, False),
        ("{ margin = 0.1 }", 1, True, False),
    ],
)
def test_a_field_is_compared_by_its_matcher(suite, matcher, expected, got, is_right):
    codes = verdict(suite, f"{{ field = {matcher} }}", {"field": expected}, json.dumps({"field": got}))

    assert codes == ([] if is_right else ["wrong_value"])


def test_a_field_that_is_absent_is_not_null(suite):
    assert verdict(suite, '["field"]', {"field": None}, "{}") == ["missing_field"]


def test_every_expected_field_must_be_right(suite):
    assert verdict(suite, '["a", "b"]', {"a": 1, "b": 2}, '{"a": 1, "b": 3}') == ["wrong_value"]


@pytest.mark.parametrize(
    "expect",
    ['["order.items.0.size"]', '{ "order.items.0.size" = "exact" }', "{ order.items.0.size = { margin = 0 } }"],
)
@pytest.mark.parametrize("row", [{"order.items.0.size": 3}, {"order": {"items": [{"size": 3}]}}])
def test_dots_lead_to_a_nested_field_which_the_model_is_never_shown(suite, provider, expect, row):
    assert verdict(suite, expect, row, '{"order": {"id": 7, "items": [{"size": 3}]}}') == []
    assert provider.requests[0].last_message == "Ticket 1"


def test_brackets_pick_an_item_of_a_list_which_the_model_is_never_shown(suite, provider):
    assert verdict(suite, '["sizes[1]"]', {"sizes": [2, 3]}, '{"sizes": [9, 3]}') == []
    assert provider.requests[0].last_message == "Ticket 1"


@pytest.mark.parametrize(
    ("matcher", "expected", "reply", "codes"),
    [
        ('"contains"', "30 days", "You have 30 days.", []),
        ('"contains"', "30 days", "You have a week.", ["wrong_value"]),
        ('"contains"', 30, "You have 30 days.", []),
        ('"exact"', "yes", "yes\n", []),
        ('"exact"', 42, "42", []),
        ('"exact"', 42, "About 42", ["wrong_value"]),
        ("{ margin = 1 }", 42, "42.5", []),
    ],
)
def test_prose_is_matched_as_a_whole(suite, matcher, expected, reply, codes):
    assert verdict(suite, f"{{ answer = {matcher} }}", {"answer": expected}, reply, json="false") == codes
