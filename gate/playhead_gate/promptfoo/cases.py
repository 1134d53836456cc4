"""promptfoo's tests, as golden rows and the matchers for their fields."""

import csv
import io
import itertools
import re
from collections.abc import Iterator
from pathlib import Path

import jsonschema_rs
import regex

from playhead import files, jsonio
from playhead.errors import PlayheadError
from playhead.jsonio import ABSENT, Json, Object
from playhead_gate.promptfoo.cells import EXPECTED_COLUMN, assertion_in
from playhead_gate.promptfoo.source import DATA_SUFFIXES, Source, UnsupportedError, as_list, filled, read_data

_MATCHERS: Object = {
    "equals": "exact",
    "icontains": "contains",
    "llm-rubric": {"rubric": 'The answer meets every requirement in "expected".'},
}
# The function in checks.py for each type. `contains` and `excludes` would ignore letter case, and 7 inside 27.
_SCORERS = {
    "contains": "contains",
    "regex": "matches",
    "is-json": "is_json",
    "not-equals": "not_equals",
    "not-contains": "not_contains",
    "not-icontains": "not_icontains",
    "not-regex": "not_matches",
    "not-is-json": "not_is_json",
}
# Without these, another question would be asked or another text checked.
_VITAL_KEYS = ("transform", "postprocess", "transformVars", "prefix", "suffix", "provider", "providerOutput")
_TEST_KEYS = ("description", "vars", "assert", "options")
_OPTION_KEYS = ("disableVarExpansion", "disableDefaultAsserts")


class CaseReader:
    """Reads a configuration's tests into `rows`, and the matcher of each expected field into `expect`."""

    def __init__(self, source: Source, placeholders: list[str], checks_module: str) -> None:
        self.rows: dict[str, Object] = {}
        self.expect: Object = {}
        self.grader: Json = None
        self._source = source
        self._placeholders = placeholders
        self._checks_module = checks_module
        self._default: Object = {}

    def read(self) -> None:
        source = self._source
        with source.omitting("defaultTest"):
            self._default = jsonio.as_object(source.resolved(source.config.get("defaultTest")))
        options = jsonio.as_object(self._default.get("options"))
        self.grader = options.pop("provider", None)
        source.omit_other_keys("defaultTest", self._default, _TEST_KEYS)
        source.omit_other_keys("defaultTest", options, _OPTION_KEYS)
        for number, entry in enumerate(as_list(source.config.get("tests")), start=1):
            with source.omitting(f"test {number}"):
                for place, test in self._tests(entry, f"test {number}"):
                    with source.omitting(f"{place}, left out"):
                        self._add(test, place)

    def _tests(self, entry: Json, place: str) -> Iterator[tuple[str, Json]]:
        """The tests of one entry, each with its place."""
        reference = jsonio.dig(entry, "path") or entry
        if not isinstance(reference, str):
            yield place, entry
            return
        for file in self._source.files(reference, (*DATA_SUFFIXES, ".csv")):
            tests = _csv_tests(file) if file.suffix.lower() == ".csv" else as_list(read_data(file))
            for number, test in enumerate(tests, start=1):
                yield f"{file.name}, test {number}", test

    def _add(self, test: Json, place: str) -> None:
        if not isinstance(test, dict):
            raise UnsupportedError("it is not a table of `vars` and `assert`")
        own_options = jsonio.as_object(test.get("options"))
        options = jsonio.as_object(self._default.get("options")) | own_options
        for key in _VITAL_KEYS:
            # Among the options, a provider is the one that grades.
            if key in test or key in self._default or (key in options and key != "provider"):
                raise UnsupportedError(f"it depends on `{key}`")
        self._source.omit_other_keys(place, test, _TEST_KEYS)
        self._source.omit_other_keys(place, own_options, _OPTION_KEYS)
        shared = [] if options.get("disableDefaultAsserts") else as_list(self._default.get("assert"))
        assertions = [("defaultTest", each) for each in shared]
        assertions += [(place, each) for each in as_list(test.get("assert"))]
        for variables in self._variable_sets(test, expands=not options.get("disableVarExpansion")):
            inputs = self._inputs(variables)
            expected: Object = {}
            for origin, assertion in assertions:
                with self._source.omitting(origin):
                    self._add_assertion(jsonio.as_object(assertion), variables, expected, origin)
            if not expected:
                raise UnsupportedError("it has no assertion that could be brought, so it could never fail")
            case_id = _unused("-".join(re.findall(r"\w+", str(test.get("description") or place).lower())), self.rows)
            self.rows[case_id] = {"id": case_id} | inputs | expected

    def _variable_sets(self, test: Object, *, expands: bool) -> Iterator[Object]:
        """A test's variables. A list of texts stands for a test with each of them."""
        given: Object = {}
        for holder in (self._default, test):
            variables = self._source.resolved(holder.get("vars") or {})
            if not isinstance(variables, dict):
                raise UnsupportedError("its `vars` are not a table")
            given |= variables
        choices = [
            value if expands and isinstance(value, list) and isinstance(jsonio.dig(value, 0), str) else [value]
            for value in given.values()
        ]
        for values in itertools.product(*choices):
            variables = dict(zip(given, map(self._source.resolved, values), strict=True))
            yield filled(variables, variables)

    def _inputs(self, variables: Object) -> Object:
        """The variables that the prompts use. One that is not set is empty, as it is in promptfoo."""
        inputs: Object = {}
        if self._placeholders and not any(path.partition(".")[0] in variables for path in self._placeholders):
            raise UnsupportedError(f"it sets none of the prompts' variables ({', '.join(self._placeholders)})")
        for path in self._placeholders:
            name = path.partition(".")[0]
            if name != path and jsonio.field_at(variables, path) is ABSENT:
                raise UnsupportedError(f"it has no variable `{path}`")
            value = variables.get(name)
            inputs[input_field(name)] = "" if value is None else value
        return inputs

    def _add_assertion(self, assertion: Object, variables: Object, expected: Object, place: str) -> None:
        kind = jsonio.as_text(assertion.get("type"))
        if kind not in (*_MATCHERS, *_SCORERS):
            raise UnsupportedError(f"the assertion `{kind}`" if kind else "an assertion with no `type`")
        if "transform" in assertion:
            raise UnsupportedError(f"the assertion `{kind}`, since it has a `transform`")
        value = _checked(kind, filled(self._source.resolved(assertion.get("value")), variables))
        self._source.omit_other_keys(f"{place}, `{kind}`", assertion, ("type", "value", "metric"))
        field = _unused(f"expect_{kind.replace('-', '_')}", expected, "_")
        self.expect[field] = _MATCHERS.get(kind) or {"scorer": f"{self._checks_module}:{_SCORERS[kind]}"}
        expected[field] = value


def input_field(variable: str) -> str:
    """The golden field for a variable, which is its own name unless a row uses that for something else."""
    return f"var_{variable}" if variable in ("id", "critical") or variable.startswith("expect_") else variable


def _checked(kind: str, value: Json) -> Json:
    """An assertion's value as its matcher needs it."""
    if kind.endswith("is-json"):
        if value and not (isinstance(value, dict) and _is_schema(value)):
            raise UnsupportedError(f"the assertion `{kind}`, since its value is not a self-contained JSON Schema")
        return value or True
    if kind.endswith("equals") and isinstance(value, dict | list):
        return value
    text = "" if value is None or isinstance(value, dict | list) else jsonio.to_text(value)
    if not text.strip():
        raise UnsupportedError(f"the assertion `{kind}`, since its value is not a text")
    if kind.endswith("regex"):
        try:
            regex.compile(text, regex.ASCII)
        except regex.error as error:
            raise UnsupportedError(f"the assertion `{kind}`, since Python cannot read its pattern ({error})") from None
    return text


def _is_schema(schema: Object) -> bool:
    # A reference to another document would be fetched.
    return not re.search(r'"\$(?:ref|dynamicRef)":"[^#]', jsonio.dumps_text(schema)) and jsonschema_rs.meta.is_valid(
        schema
    )


def _csv_tests(file: Path) -> Iterator[Object]:
    text = files.read_text(file).lstrip("\n")
    separator = max(",;\t", key=text.partition("\n")[0].count)
    records = csv.DictReader(io.StringIO(text), delimiter=separator, restval="", skipinitialspace=True)
    for record in records:
        if None in record:
            problem = f"it has more cells than the header. Put quotes around text with `{separator}`."
            raise PlayheadError(f"{file}, line {records.line_num}: {problem}")
        if not "".join(record.values()).strip():
            continue
        test: Object = {"vars": {}, "assert": []}
        for heading, cell in record.items():
            name = heading.strip()
            if not name.startswith("__"):
                test["vars"][name] = cell
            elif cell.strip() and EXPECTED_COLUMN.fullmatch(name):
                test["assert"].append(assertion_in(cell.strip()))
            elif cell.strip():
                test[name.removeprefix("__")] = cell
        yield test


def _unused(name: str, taken: Object, separator: str = "-") -> str:
    """The name, with a number after it if it is taken."""
    numbered = (f"{name}{separator}{number}" for number in itertools.count(2))
    return next(each for each in itertools.chain([name], numbered) if each and each not in taken)
