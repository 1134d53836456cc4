import pytest

RECORD, PRUNE = "--playhead-mode=auto", "--playhead-prune"
OWN = """
    def questions(): return os.environ["QUESTIONS"]
    def test_passes(playhead): [ask(each) for each in questions()]
    def test_fails(playhead): assert len([ask(each) for each in questions()]) > 1
    def test_skips(playhead): [ask(each) for each in questions()]; pytest.skip()
    def test_deselected(playhead): [ask(each) for each in questions()]
"""
SHARED = """
    @pytest.mark.playhead("shared")
    @pytest.mark.parametrize("question", os.environ["QUESTIONS"])
    def test_it(question): ask(question)
"""


@pytest.mark.parametrize("workers", [(), ("-p", "xdist", "-n", "2")])
def test_only_the_unused_takes_of_tests_that_passed_are_listed_and_pruned(run_tests, project, workers):
    project.env["QUESTIONS"] = "ab"
    run_tests(RECORD, source=OWN)
    project.env["QUESTIONS"] = "a"

    output = run_tests(*workers, "-k", "not deselected", code=1)
    assert "test_passes: 1 of 2\nTo delete them" in output
    assert output.count("1 of 2") == 1
    assert len(project.takes()) == 8

    assert "test_passes: 1 of 2 pruned" in run_tests(*workers, PRUNE, "-k", "not deselected", code=1)
    assert (len(project.takes()), len(project.takes("tests/test_app/test_passes"))) == (7, 1)


def test_a_shared_cassette_is_pruned_only_when_all_its_tests_ran(run_tests, project):
    project.env["QUESTIONS"] = "abc"
    project.write(
        "tests/test_other.py", "import app, pytest\n@pytest.mark.playhead('shared')\ndef test(): app.ask('z')"
    )
    run_tests(RECORD, source=SHARED)
    project.env["QUESTIONS"] = "ab"

    for partial in (["-k", "test_app"], ["tests/test_app.py"], ["--ignore=tests/test_other.py"], ["--setup-only"]):
        run_tests(PRUNE, *partial)
        assert len(project.takes()) == 4

    assert "shared: 1 of 4 pruned" in run_tests(PRUNE, "-p", "xdist", "-n", "2")
    assert "3 passed" in run_tests()


def test_a_prune_of_most_of_a_shared_cassette_needs_force(run_tests, project):
    project.env["QUESTIONS"] = "abcdefg"
    run_tests(RECORD, source=SHARED)
    project.env["QUESTIONS"] = "a"

    assert "6 of 7 kept" in run_tests(PRUNE)
    assert "6 of 7 pruned" in run_tests(PRUNE, "--playhead-force")
    assert len(project.takes()) == 1
