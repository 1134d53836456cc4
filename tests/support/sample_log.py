"""Made-up traffic of a small shop, written by the product's own writer."""

import random
import time

from playhead import clock
from playhead.audit.exchange import Exchange
from playhead.audit.write.rows import LogEntry, insert_entries
from playhead.contract.verdict import Reason
from playhead.review import inbox
from playhead.review.drafts import Draft, DraftText, ReviewerDecision

APPS = {  # its share of the traffic, its model and its contract
    "triage": (55, "gpt-4o-mini", "ticket"),
    "search": (35, "gemini-2.5-flash", None),
    "helpdesk": (9.9, "claude-haiku-4-5", "support"),
    "reports": (0.1, "gpt-4o", None),
}
REASONS = [("not_json", None)] * 8 + [("not_allowed", "category")] * 5 + [("missing_field", "priority")] * 3
REASONS += [("truncated", None)] * 2 + [("too_long", None)]
SYSTEM = (
    "You answer for Example Shop, a sample store. Use only the articles that you are given, and name each one that "
    "you use. Keep to three sentences, in the customer's language. Never promise a date or an amount that the "
    "articles do not state. If they do not answer the question, or the customer asks for a person, hand the "
    "conversation over. Orders leave the warehouse on weekdays, and can be changed until they are packed. Goods may "
    "be returned within thirty days if they are unused. Do not ask for passwords or card numbers, and do not repeat "
    "any that you are sent."
)
TOPICS = [
    ("I was charged twice for order {}. Can I have a refund?", "The second charge on order {} is returned in 5 days."),
    ("Where is order {}? The tracking page has not moved.", "Order {} left on Monday and should arrive this week."),
    ("Can I change the address on order {}?", "Yes, until order {} is packed: open it and choose Edit address."),
    ("The lamp in order {} arrived broken.", "Sorry about that. Send a photo, and order {} will be replaced."),
    ("How do I get an invoice for order {}?", "The invoice for order {} is under Account, then Orders."),
]
CLOSING = " If anything else is unclear, reply to this message and we will gladly look into it with you today."
_BATCH = 2000


def exchange(number, at, **fields):
    """A live, accepted exchange, unless `fields` say otherwise. `reasons` are pairs of a code and a field."""
    reasons = tuple(Reason(*pair) for pair in fields.pop("reasons", ()))
    ruling = {"verdict": "refused", "action": "fallback"} if reasons else {"verdict": "accepted", "action": "passed"}
    usual = {"upstream": "openai", "api": "openai-chat", "status": 200, "finish": "stop", "reasons": reasons}
    return Exchange(id=f"{number:019x}", at=at, **usual | ruling | fields)


def write(db, exchanges):
    with db.writing():
        insert_entries(db, [LogEntry.of(exchange) for exchange in exchanges])


def fill(db, count, days):
    """Traffic grows over the period, and is heavier on some days than on others."""
    dice, now = random.Random(0), time.time()
    weights = [(1 + day / days) * (0.5 if day % 7 in (3, 4) else dice.uniform(0.9, 1.1)) for day in range(days)]
    ages = sorted((days - day - dice.random() for day in dice.choices(range(days), weights, k=count)), reverse=True)
    for start in range(0, count, _BATCH):
        batch = enumerate(ages[start : start + _BATCH], 100_000 + start)
        rows = [_made_up(dice, number, clock.stamp(int((now - age * 86400) * 1000)), age) for number, age in batch]
        write(db, rows)
        for row in rows:
            if row.draft and row.at < clock.now(-86400):
                _review(db, dice, row)


def _made_up(dice, number, at, age):
    (app,) = dice.choices(list(APPS), [share for share, *_ in APPS.values()])
    _, model, contract = APPS[app]
    question, answer = (text.format(number) for text in dice.choice(TOPICS))
    fields = {"app": app, "model": model, "contract": contract, "latency_ms": round(dice.uniform(300, 2500), 3)}
    fields |= {"prompt": f"system: {SYSTEM}\n\nuser: {question}", "reply": answer + CLOSING * 2}
    fields |= {"tokens_in": dice.randrange(200, 1400), "tokens_out": dice.randrange(20, 200)}
    luck = dice.random()
    if luck < 0.003:
        failed = {"outcome": "upstream_error", "status": 429, "verdict": "unchecked", "action": None, "reply": None}
        return exchange(number, at, **fields | failed)
    if luck < 0.1:
        return exchange(number, at, **fields, source="replay", run="tests", cassette=app)
    if contract and luck > (0.88 if 9 < age < 11 else 0.96):
        return exchange(number, at, **fields | {"reply": None}, reasons=[dice.choice(REASONS)])
    if app != "helpdesk":
        return exchange(number, at, **fields)
    row = exchange(number, at, **fields, handoff=dice.random() < 0.12)
    if luck < 0.3:
        text, row.action = DraftText(question, answer, ("orders",)), "shadow"
        row.draft = Draft(row.id, at, clock.now(7 * 86400), app, contract, "shadow", row.handoff, "", text, text)
    return row


def _review(db, dice, row):
    (action,) = dice.choices(["send", "edit", "reject"], [80, 14, 6])
    decision = ReviewerDecision("reviewer", action, row.draft.text.answer + CLOSING)
    inbox.decide(db, row.id, decision, 0, lambda text, _: text)
    inbox.mark_taken(db, row.id)
