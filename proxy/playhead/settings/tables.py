"""The tables of `playhead.toml`. Each description is also the settings reference."""

import re
from typing import Annotated, Any, Literal

from msgspec import UNSET, Meta, Struct, field

Mode = Literal["auto", "replay", "record", "live"]
Repeats = Literal["reuse", "strict"]
PersonalKind = Literal["email", "phone", "iban", "card", "ssn", "nir", "name", "address", "birth_date"]
Names = tuple[str, ...]
Url = Annotated[str, Meta(pattern=r"^https?://[^\s/]")]
Duration = Annotated[str, Meta(pattern=r"^[1-9]\d{0,3}[smhdw]$")]
# A key that is pasted in place of its variable's name must not be repeated in "... is not set".
Variable = Annotated[str, Meta(pattern=r"^[A-Za-z_]\w*$")]
TOKEN_NAME = r"[\w.-]{1,64}"
Hosts = list[Annotated[str, Meta(pattern=r"^[^\s/@]+$")]]
Scalar = str | int | float | bool | None


def about(description: str, **limits: Any) -> Meta:
    return Meta(description=description, **limits)


class Table(Struct, forbid_unknown_fields=True, kw_only=True):
    """A table in which an unknown key is an error."""


class AuditTable(Table):
    database: Annotated[str, about("The log's SQLite file, or a `postgresql://` URL.")] = ".playhead/audit.db"
    text: Annotated[Literal["none", "masked", "full"], about("How much of prompts and replies is kept.")] = "masked"
    on_failure: Annotated[
        Literal["refuse", "warn"] | None,
        about("What happens to a reply whose row cannot be written: `warn` in replay, else `refuse`."),
    ] = None
    keep: Annotated[str | None, about("An age such as `180d`, past which `serve` purges the log by itself.")] = None
    otel: Annotated[bool, about("Export a span for each exchange; needs the `otel` extra.")] = False

    def __post_init__(self) -> None:
        # `m` is left out, since whoever means six months would lose all but six minutes.
        if self.keep is not None and not re.fullmatch(r"[1-9]\d{0,4}[shdw]", self.keep):
            raise ValueError('`keep` is an age in hours, days or weeks, such as "180d"')

    def is_required(self, mode: Mode) -> bool:
        """Whether a reply whose row cannot be written is withheld."""
        return self.on_failure == "refuse" if self.on_failure else mode != "replay"


class UpstreamTable(Table):
    url: Annotated[str | None, about("The provider's address. A trailing `/v1` is not doubled.")] = None
    api_key_env: Annotated[Variable | None, about("A variable whose key is sent in place of the caller's.")] = None
    timeout: Annotated[float, about("Seconds of silence after which a call fails.", gt=0, le=86400)] = 600
    ca_file: Annotated[str | None, about("Certificates to trust for this upstream, besides the system's.")] = None
    hosts: Annotated[Hosts, about("Captured calls to these hosts go to this upstream. `*` is a wildcard.")] = []


class CaptureTable(Table):
    enabled: Annotated[bool, about("In tests and the gate, also be the app's HTTP and HTTPS proxy.")] = False
    ignore: Annotated[Hosts, about("Hosts whose traffic is passed on unread. `*` is a wildcard.")] = []


class MatchTable(Table):
    ignore: Annotated[list[str], about("Body fields left out of the key. Dots nest; `*` is any field or item.")] = []
    ignore_patterns: Annotated[list[str], about("Regular expressions for text left out of the key.")] = []
    volatile: Annotated[
        list[str],
        about("Values that may differ from a take's: `uuid`, `timestamp`, `date`, `temp_path`, `port`, or a pattern."),
    ] = []
    pin_clock: Annotated[bool, about("Give a test the time at which its cassette was recorded.")] = False


class PrivacyTable(Table):
    mask: Annotated[list[str], about("Kinds of personal data replaced before the model sees them.")] = []
    patterns: Annotated[dict[str, str], about("Your own kinds: a name and its regular expression.")] = {}
    names: Annotated[list[str], about("People's names, found as the kind `name`.")] = []
    names_file: Annotated[str | None, about("A file of more names, one a line.")] = None
    names_model: Annotated[str | None, about("A local NER model that finds names; needs the `names` extra.")] = None
    not_secret: Annotated[list[str], about("Regular expressions for text that only looks like a secret.")] = []
    phone_regions: Annotated[Names, about("Countries whose numbers are found without a `+`.")] = ("US", "FR", "GB")


class FaultsTable(Table):
    status: Annotated[Annotated[int, Meta(ge=400, le=599)] | None, about("Answer with this error status.")] = None
    delay: Annotated[float, about("Seconds to wait before answering.", ge=0, le=3600)] = 0
    cut: Annotated[bool, about("Break the reply halfway.")] = False
    garble: Annotated[bool, about("Damage the model's text.")] = False
    rate: Annotated[float, about("The share of requests that get the fault.", ge=0, le=1)] = 1
    seed: Annotated[int, about("The same seed picks the same requests.")] = 0


class AccessTable(Table):
    hosts: Annotated[list[str], about("Host names accepted besides `localhost` and IP addresses.")] = []
    origins: Annotated[list[str], about("Origins of browser apps that may call the proxy.")] = []
    tokens: Annotated[str, about("The file in which `playhead token` keeps the tokens' digests.")] = (
        ".playhead/tokens.json"
    )


class AppTable(Table):
    contract: Annotated[str | None, about("The contract that all of the app's model calls get.")] = None
    upstreams: Annotated[list[str] | None, about("The upstreams that it may call; all of them by default.")] = None
    routes: Annotated[
        list[str], about("Paths that it may call besides the model routes. `*` is a wildcard; a method may come first.")
    ] = []
    cassettes: Annotated[list[str], about("The cassettes that it may name; `*` is a wildcard.")] = []


class ReviewTable(Table):
    webhook: Annotated[Url | None, about("Where each decision on a draft is sent.")] = None
    secret_env: Annotated[Variable, about("The variable whose secret signs the webhook.")] = "PLAYHEAD_WEBHOOK_SECRET"
    expire_after: Annotated[Duration, about("How long a draft waits for a decision, and then for the app.")] = "7d"


class ContractMatchTable(Table):
    system: Annotated[str | None, about("Text found in the system prompt, in any letter case.")] = None
    model: Annotated[str | None, about("The model's name; `*` is a wildcard.")] = None
    app: Annotated[str | None, about("The name of the app's token, or the `x-playhead-app` label.")] = None
    schema: Annotated[str | None, about("The name or title of the request's own schema.")] = None


class ReplyTable(Table):
    """Where a support agent's reply has its parts. Contracts and support suites share these keys."""

    answer: Annotated[str, about("The reply's field that holds the answer.")] = "answer"
    sources: Annotated[str, about("The field that lists its sources.")] = "sources"
    handoff: Annotated[str, about("The field that marks a hand-off to a person.")] = "handoff"
    citation: Annotated[str | None, about("For prose: a regular expression whose group is a source's name.")] = None
    handoff_phrase: Annotated[str | list[str], about("For prose: words that mark a hand-off.")] = []


Allow = Annotated[dict[str, list[Scalar]] | None, about("Required fields, each with its allowed values.")]
Schema = Annotated[str | dict[str, Any] | None, about("A JSON Schema, as a file or inline.")]
Model = Annotated[str | None, about("A Pydantic model, as `module:Class`, for its schema and its validators.")]
Check = Annotated[str | None, about("A function, as `module:name`, that returns what is wrong with a value, or None.")]


class ShapeTable(Table):
    allow: Allow = None
    schema: Schema = None
    model: Model = None
    check: Check = None


class ContractTable(ReplyTable, kw_only=True):
    allow: Allow = None
    schema: Schema = None
    model: Model = None
    check: Check = None
    check_timeout: Annotated[float, about("The seconds that a `check` or a `model` may take.", gt=0, le=600)] = 5
    extract: Annotated[bool, about("Take the JSON out of a code fence or a sentence.")] = False
    one_of: Annotated[list[str] | None, about("The plain-text replies that are allowed.")] = None
    pattern: Annotated[str | None, about("A regular expression that all of a plain-text reply matches.")] = None
    min_chars: Annotated[int, about("The shortest text allowed.", ge=0)] = 0
    max_chars: Annotated[Annotated[int, Meta(ge=1)] | None, about("The longest text allowed.")] = None
    tools: Annotated[
        list[str] | dict[str, ShapeTable] | None,
        about("The tools that may be called: their names, or a table of rules for the arguments of each."),
    ] = None
    retries: Annotated[int, about("How often the model is asked again, with the reasons.", ge=0, le=10)] = 0
    on_refusal: Annotated[
        Literal["error", "fallback", "review", "log"] | None,
        about("What the app gets for a refused reply: `fallback` when there is one, else `error`."),
    ] = None
    fallback: Annotated[Any, about("The value or text given in place of a refused reply.")] = UNSET
    stream: Annotated[
        Literal["hold", "flow"],
        about("`flow` lets a stream's text through as it comes, and holds only its tool calls."),
    ] = "hold"
    open_early: Annotated[
        bool, about("Keep a held stream alive by sending its 200 before the verdict. An error then comes as an event.")
    ] = False
    shadow: Annotated[bool, about("Give the app the fallback every time, and file the answer as a draft.")] = False
    match: Annotated[ContractMatchTable | None, about("The requests that always get this contract.")] = None


class SettingsTable(Table):
    cassettes: Annotated[str, about("The folder of cassettes.")] = "cassettes"
    mode: Annotated[Mode | None, about("As `--mode`.")] = None
    cassette: Annotated[str | None, about("As `--cassette`.")] = None
    repeats: Annotated[Repeats | None, about("As `--repeats`.")] = None
    record_errors: Annotated[bool, about("Record error replies too.")] = False
    pace: Annotated[float, about("Replay in this multiple of the recorded time; 0 is at once.", ge=0, le=1000)] = 0
    scratch_megabytes: Annotated[float, about("The cap on the scratch cassette.", ge=0, le=10**6)] = 100
    host: Annotated[str, about("The address that `serve` binds.")] = "127.0.0.1"
    port: Annotated[int, about("The port that `serve` binds; 0 picks a free one.", ge=0, le=65535)] = 8484
    workers: Annotated[int, about("How many processes `serve` runs.", ge=1, le=256)] = 1
    log_format: Annotated[Literal["text", "json"], about("How `serve` prints exchanges and warnings.")] = "text"
    audit: AuditTable = field(default_factory=AuditTable)
    match: MatchTable = field(default_factory=MatchTable)
    capture: CaptureTable = field(default_factory=CaptureTable)
    privacy: PrivacyTable = field(default_factory=PrivacyTable)
    access: AccessTable = field(default_factory=AccessTable)
    review: ReviewTable = field(default_factory=ReviewTable)
    faults: FaultsTable | None = None
    upstreams: dict[str, UpstreamTable] = {}
    contracts: dict[str, ContractTable] = {}
    apps: dict[str, AppTable] = {}
    suites: dict[str, Any] = {}
