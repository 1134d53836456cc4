import json
import textwrap

import pytest

from tests.support.suite import why

HEAD = "prompts: ['{{text}}']\nproviders: ['openai:chat:fake-model']\n"
ONE_TEST = "tests: [{vars: {text: Hi}, assert: [{type: contains, value: Hi}]}]\n"
SCHEMA = {"type": "object", "required": ["a"]}
# A type, its value, a reply that passes and replies that fail.
ASSERTIONS = [
    ("equals", "Yes", "Yes", "yes", "Yes."),
    ("equals", 4, "4", "4.0"),
    ("equals", {"a": 1}, '{"a": 1}', '{"a": 2}'),
    ("contains", "Paris", "In Paris.", "in paris"),
    ("icontains", "Paris", "in paris", "Lyon"),
    ("regex", r"^(?<year>\d{4})$", "2026", "in 2026", "٢٠٢٦"),
    ("not-equals", "No", "no", "No"),
    ("not-contains", "Paris", "paris", "Parisian"),
    ("not-icontains", "7", "eight", "27"),
    ("not-icontains", "sorry", "Here it is", "SORRY!"),
    ("not-regex", "a|b", "c", "c\nb"),
    ("is-json", None, "[1]", "NaN", '```json\n{"a": 1}\n```'),
    ("is-json", SCHEMA, '{"a": 1}', "{}"),
    ("not-is-json", None, "Hello", "{}"),
]


@pytest.fixture
def bring(suite, project, provider):
    """Imports a configuration into a project whose model repeats what it is told."""
    provider.reply = lambda seen: seen.last_message

    def run(config, *arguments, code=0):
        project.write("promptfooconfig.yaml", config)
        return suite.playhead("golden", "import", "promptfooconfig.yaml", *arguments, code=code).output

    return run


def rows(project):
    return [json.loads(line) for line in project.read("promptfoo.golden.jsonl").splitlines()]


def test_each_assertion_passes_and_fails_what_it_did(suite, bring):
    tests = [
        {"description": f"t{number} {index}", "vars": {"text": reply}, "assert": [{"type": kind, "value": value}]}
        for number, (kind, value, *replies) in enumerate(ASSERTIONS)
        for index, reply in enumerate(replies)
    ]

    assert "Not brought" not in bring(f"{HEAD}tests: {json.dumps(tests)}")

    results = suite.gate("promptfoo", code=2)["results"]
    assert [case["id"] for case in results if case["passed"]] == [f"t{number}-0" for number in range(len(ASSERTIONS))]
    assert (len(results), any(case["undecided"] for case in results)) == (len(tests), False)


def test_files_defaults_and_lists_of_values_are_brought(suite, project, provider, bring):
    project.write("prompts/two.txt", "Say {{id}}\n---\nRepeat {{ id }}\n")
    project.write("chat.json", json.dumps([{"role": role, "content": "{{id}}"} for role in ("system", "user")]))
    project.write("tests.csv", 'id,__expected1,__expected2\nOslo,contains: Say,"contains: Os"\nNo,Say No,\n')
    project.write("more/a.yaml", "- vars: {id: [No, 'file://city.txt']}")
    project.write("city.txt", "Bergen\n")
    config = """
        prompts: [file://prompts/*.txt, {id: file://chat.json, label: Chat}]
        providers: [{id: 'anthropic:messages:claude', config: {temperature: 0.5}}]
        defaultTest: {assert: [{type: regex, value: '{{id}}$'}]}
        tests: [file://tests.csv, file://more/*.yaml]
    """

    assert "Brought 3 prompts and 4 cases" in bring(config)

    assert [row["var_id"] for row in rows(project)] == ["Oslo", "No", "No", "Bergen"]
    assert suite.save("promptfoo")["accuracy"] == 1
    assert (provider.requests[0].path, provider.requests[0].json["temperature"]) == ("/v1/messages", 0.5)
    assert list(why(suite.gate("promptfoo", "--version", "v3", code=1))) == ["tests-csv-test-1", "tests-csv-test-2"]


def test_a_rubric_goes_to_the_grader_with_its_variables_filled_in(suite, provider, bring):
    bring(f"""{HEAD}
defaultTest:
  options: {{provider: 'openai:grader'}}
  assert: [{{type: llm-rubric, value: 'It names {{{{city}}}}.'}}]
tests: [{{vars: {{text: Oslo, city: Oslo}}}}, {{vars: {{text: Bergen, city: Tromsø}}}}]
""")

    def reply(seen):
        if seen.json["model"] != "grader":
            return seen.last_message
        material = json.loads(seen.last_message)
        return json.dumps({"verdict": "pass" if material["expected"] == f"It names {material['answer']}." else "fail"})

    provider.reply = reply

    assert why(suite.gate("promptfoo", code=2)) == {"test-2": ["unmet_rubric"]}


@pytest.mark.parametrize("separator", ",;\t")
def test_a_sheet_may_have_any_usual_separator_and_blank_rows(project, bring, separator):
    project.write("tests.csv", "text,__expected\r\n,\r\nHi,Hi\r\n".replace(",", separator))

    assert "Not brought" not in bring(f"{HEAD}tests: file://tests.csv")
    assert rows(project) == [{"id": "tests-csv-test-1", "text": "Hi", "expect_equals": "Hi"}]


def test_everything_that_is_left_behind_is_listed_without_its_values(project, bring):
    config = """
        prompts: ['{{text}}', '{% if vip %}Dear{% endif %} {{text}}', 'file://make.py:prompt']
        providers:
          - {id: 'openai:own', config: {apiBaseUrl: 'http://127.0.0.1:9/v1'}}
          - {id: 'openai:first', config: {apiKey: not-for-print}}
          - ollama:chat:llama3:8b
        scenarios: []
        tests:
          - {vars: {text: a}, threshold: 0.5, assert: [{type: equals, value: a, weight: 2}, {type: similar, value: a}]}
          - {vars: {text: b}, assert: [{type: equals, value: b, transform: output.trim()}]}
          - {vars: {text: c}, options: {prefix: Now}, assert: [{type: equals, value: c}]}
          - {vars: {text: d}, assert: [{type: regex, value: '('}, {type: not-contains, value: '{{other}}'}]}
          - file://make.js
    """
    expected = """
        promptfooconfig.yaml: the setting `scenarios`
        provider 1: a provider (openai) that is not
        provider 2: the setting `apiKey`
        provider 3: a further model. Compare it with --model ollama:llama3:8b
        prompt 2: the template logic at `{% if vip %}
        prompt 3: `make.py:prompt`, since only
        test 1: the setting `threshold`
        test 1, `equals`: the setting `weight`
        test 1: the assertion `similar`
        test 2: the assertion `equals`, since it has a `transform`
        test 2, left out: it has no assertion
        test 3, left out: it depends on `prefix`
        test 4: the assertion `regex`, since Python cannot read
        test 4: a value with `{{other}}`
        test 4, left out
        test 5: `make.js`, since only
    """

    output = bring(config)

    assert [line for line in textwrap.dedent(expected).splitlines() if line not in output] == []
    assert "not-for-print" not in output + project.read("playhead.toml") + project.read("promptfoo.prompts.json")
    assert rows(project) == [{"id": "test-1", "text": "a", "expect_equals": "a"}]


def test_the_settings_are_added_to_and_no_file_is_overwritten(project, bring):
    before = project.read("playhead.toml")
    project.write("promptfoo_checks.py", "mine")

    assert "promptfoo_checks.py: already there" in bring(HEAD + ONE_TEST, code=2)
    assert "a suite `tickets` already" in bring(HEAD + ONE_TEST, "--suite", "tickets", code=2)
    assert (project.read("playhead.toml"), list(project.folder.glob("promptfoo.*"))) == (before, [])

    bring(HEAD + ONE_TEST, "--suite", "other")

    assert project.read("playhead.toml").startswith(f"{before}\n\n[suites.other]")
    assert project.read("promptfoo_checks.py") == "mine"


@pytest.mark.parametrize(
    ("config", "message"),
    [
        ("", "not a promptfoo configuration"),
        ("a: 1\nb: [", "line 2: not valid YAML"),
        ("a: &a [*a]", "not YAML that holds plain data"),
        (HEAD, "no test could be brought"),
        (f"{HEAD}tests: [1, [], {{vars: 2}}, {{assert: 3}}]", "no test could be brought"),
        (f"{HEAD}tests: file://gone.csv", "there is no file `gone.csv`"),
        (HEAD + ONE_TEST.replace("text", "Text"), "sets none of the prompts' variables (text)"),
        (f"prompts: [Hello, 1]\n{ONE_TEST}", "no prompt could be brought"),
    ],
)
def test_a_configuration_that_gives_no_suite_is_refused(project, bring, config, message):
    assert message in bring(config, code=2)
    assert "promptfoo" not in project.read("playhead.toml")


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("g.csv", "request,__expected\nHi,bug\n"),
        ("g.csv", "request,category,__expected2\nHi,bug,bug\n"),
        ("g.csv", "request,category\nHi,not-icontains: bug\n"),
        ("g.csv", "request,category\nHi,is-json\n"),
        ("g.json", '[{"vars": {"request": "Hi"}, "assert": []}]'),
    ],
)
def test_a_golden_file_for_promptfoo_is_pointed_to_the_import(suite, project, name, content):
    project.write(name, content)
    suite.settings(golden=f'"{name}"')

    assert "playhead golden import" in suite.playhead("gate", code=2).stderr


def test_cells_that_only_resemble_assertions_are_read(suite, project):
    project.write("g.csv", 'request,category\ncontains: nuts?,similar\nHi,"""contains: nuts"""\n')
    suite.settings(golden='"g.csv"')

    results = suite.gate(code=2)["results"]

    assert [case["expected"]["category"] for case in results] == ["similar", "contains: nuts"]
