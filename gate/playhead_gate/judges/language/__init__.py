"""Reading English and French without a model, for the lexical and NLI judges.

- A *stem* is the root of a content word. Synonyms share one.
- A *quantity* is a number with its unit. A *figure* is a quantity that a sentence asserts, unlike "two options".
- A *claim* is a sentence that asserts something, so not a question or a courtesy.
"""
