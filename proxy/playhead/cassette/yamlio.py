"""YAML that is safe to load from anywhere, and that reads well in a review when written."""

import re
from typing import Any

import yaml

MAX_DEPTH = 250
MAX_ALIASED_SIZE = 32 * 2**20
# A literal block would turn these into plain line ends.
_NEEDS_QUOTES = re.compile("[\r\x85\u2028\u2029\ufeff]")


class _Loader(yaml.CSafeLoader):
    """Python objects that old recorders pickled into YAML are read as their plain data. No code runs."""


def _plain_data(loader: _Loader, tag: str, node: yaml.Node) -> Any:
    if isinstance(node, yaml.ScalarNode):
        return node.value
    if isinstance(node, yaml.MappingNode):
        fields = loader.construct_mapping(node, deep=True)
        data = fields.get("dictitems") or fields.get("args") or fields.get("state") or fields
    else:
        data = loader.construct_sequence(node, deep=True)  # type: ignore[arg-type]
    # A wrapped string or buffer keeps its content as its first argument.
    is_wrapper = "python/object" in tag and isinstance(data, list) and data
    return data[0] if is_wrapper else data


_Loader.add_multi_constructor("", _plain_data)
for _tag in ("timestamp", "value"):
    _Loader.add_constructor(f"tag:yaml.org,2002:{_tag}", lambda _, node: node.value)


class _Dumper(yaml.CSafeDumper):
    def ignore_aliases(self, data: Any) -> bool:
        return True


def _represent_text(dumper: _Dumper, text: str) -> yaml.ScalarNode:
    style = '"' if _NEEDS_QUOTES.search(text) else "|" if "\n" in text else None
    return dumper.represent_scalar("tag:yaml.org,2002:str", text, style)


_Dumper.add_representer(str, _represent_text)


def load(content: bytes) -> Any:
    """Raises ValueError, with the line but none of the text, which may be private."""
    try:
        _check_limits(content)
        return yaml.load(content, _Loader)
    except yaml.MarkedYAMLError as error:
        line = f"line {error.problem_mark.line + 1}: " if error.problem_mark else ""
        raise ValueError(f"{line}{error.problem}") from None
    except (yaml.YAMLError, RecursionError):
        raise ValueError("it is not YAML text") from None


def dump(value: Any) -> bytes:
    return yaml.dump(value, Dumper=_Dumper, encoding="utf-8", allow_unicode=True, sort_keys=False, width=2**30)


def _check_limits(content: bytes) -> None:
    """Deep nesting overflows libyaml's stack, and nested aliases grow exponentially once written out."""
    size = aliased = 0
    sizes: dict[str, int] = {}
    open_nodes: list[tuple[str | None, int]] = []
    for event in yaml.parse(content, _Loader):
        if isinstance(event, yaml.ScalarEvent):
            size += len(event.value) + 8
            sizes[event.anchor or ""] = len(event.value) + 8
        elif isinstance(event, yaml.CollectionStartEvent):
            open_nodes.append((event.anchor, size))
            size += 8
        elif isinstance(event, yaml.CollectionEndEvent):
            anchor, start = open_nodes.pop()
            sizes[anchor or ""] = size - start
        elif isinstance(event, yaml.AliasEvent):
            copied = sizes.get(event.anchor or "", MAX_ALIASED_SIZE + 1)
            size, aliased = size + copied, aliased + copied
        if len(open_nodes) > MAX_DEPTH:
            raise ValueError(f"it is nested more than {MAX_DEPTH} levels deep")
        if aliased > MAX_ALIASED_SIZE:
            raise ValueError(f"its aliases are undefined, circular or expand past {MAX_ALIASED_SIZE >> 20} MiB")
