"""A small retrieval agent. It answers from the articles that share most words with the question, and cites them."""

import re
from pathlib import Path

from openai import OpenAI

ARTICLES = {path.stem: path.read_text().split("\n\n", 1)[1].strip() for path in sorted(Path("kb").glob("*.md"))}
COMMON_WORDS = {"and", "can", "doe", "for", "how", "the", "there", "what", "which", "why", "you", "your"}
INSTRUCTIONS = "Answer the question in one short sentence, using only the words of the articles."
EXAMPLES = [
    ("Parcels ship in 2 days. Shipping costs 4 euros.", "How much is shipping?", "Shipping costs 4 euros."),
    ("The shop opens at 9. It is never open on Sunday.", "Why do you open on Sunday?", "It is never open on Sunday."),
]

client = OpenAI()


def words(text):
    return {word.rstrip("s") for word in re.findall(r"[a-z]{3,}", text.lower())} - COMMON_WORDS


def retrieve(question):
    """The best articles, if they share at least two words with the question."""
    scores = {name: len(words(question) & words(text)) for name, text in ARTICLES.items()}
    return [name for name, score in scores.items() if score >= max(2, *scores.values())]


def prompt(articles, question):
    return {"role": "user", "content": f"Articles: {articles}\n\nQuestion: {question}"}


def answer(case):
    if not (sources := retrieve(case["question"])):
        return {"answer": "I don't know. I will pass you to a colleague.", "sources": [], "handoff": True}
    messages = [{"role": "system", "content": INSTRUCTIONS}]
    for articles, question, reply in EXAMPLES:
        messages += [prompt(articles, question), {"role": "assistant", "content": reply}]
    messages.append(prompt(" ".join(ARTICLES[name] for name in sources), case["question"]))
    reply = client.chat.completions.create(model="smollm2:1.7b", messages=messages, temperature=0, max_tokens=60)
    return {"answer": reply.choices[0].message.content, "sources": sources, "handoff": False}
