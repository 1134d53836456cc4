import json

import pytest

from tests.support.suite import ticket


@pytest.mark.parametrize(("indent", "ending"), [(None, "\n"), (2, "\n"), ("\t", "\r\n")])
def test_an_array_is_read_and_stays_an_array_in_its_own_layout(suite, project, indent, ending):
    def written(*numbers):
        return (json.dumps(list(map(ticket, numbers)), indent=indent) + "\n").replace("\n", ending).encode()

    file = project.write("golden.json", written(1, 2))
    suite.settings(golden='"golden.json"')

    suite.playhead("golden", "add", "tickets", "id=t3", "request=Ticket 3", "category=bug")

    assert file.read_bytes() == written(1, 2, 3)
    assert [case["id"] for case in suite.save()["results"]] == ["t1", "t2", "t3"]


def test_the_first_case_can_be_added_to_an_empty_array(suite, project):
    suite.golden("[]")

    suite.playhead("golden", "add", "tickets", "id=t1", "request=Ticket 1", "category=bug")

    assert json.loads(project.read("golden.jsonl")) == [ticket(1)]
