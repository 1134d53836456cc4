"""Which questions a support sheet still lacks."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass

from playhead.contract.parsing import parse
from playhead.words import folded
from playhead_gate.golden.cases import Case
from playhead_gate.support.grading import SupportScorer
from playhead_gate.support.questions import ANSWERABLE, Question

_PER_TOPIC = ("unanswerable", "outdated", "false premise")


@dataclass(frozen=True)
class Coverage:
    wanted: int
    missing: list[dict[str, str | int | None]]


def citations_in(replies: Iterable[str], scorer: SupportScorer) -> Counter[str]:
    """How often each article is cited in these replies."""
    citations: Counter[str] = Counter()
    for reply in replies:
        answer = scorer.reader.read(reply, parse(reply).value)
        articles, _ = scorer.knowledge.cited("|".join(answer.sources))
        citations.update(article.name for article in articles)
    return citations


def coverage(scorer: SupportScorer, cases: list[Case], citations: Counter[str], least_citations: int) -> Coverage:
    """What is wanted and missing: a question per article that is cited often, and three hard types per topic."""
    questions = [(Question.of(case), case.topic) for case in cases]
    asked_about = {name for question, _ in questions if question.type in ANSWERABLE for name in question.sources}
    articles = sorted(
        (name for name in scorer.knowledge.articles if citations[name] >= least_citations),
        key=lambda name: -citations[name],
    )
    named = [*(article.topic for article in scorer.knowledge.articles.values()), *(topic for _, topic in questions)]
    topics: dict[str, str | None] = {folded(topic): topic for topic in named if topic} or {"": None}
    covered = {(question.type, folded(topic or "")) for question, topic in questions}
    missing: list[dict[str, str | int | None]] = [
        {"article": name, "citations": citations[name]} for name in articles if name not in asked_about
    ]
    missing += [
        {"topic": topic, "type": each}
        for key, topic in topics.items()
        for each in _PER_TOPIC
        if (each, key) not in covered
    ]
    return Coverage(len(articles) + len(topics) * len(_PER_TOPIC), missing)
