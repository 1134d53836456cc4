"""Support suites: a team's questions, put to an agent that answers from a knowledge base.

- An *article* is a file of the knowledge base, and a *source* is an article that an answer cites.
- A question's *type* says what a right answer does: give a fact, hand off, or deny a false premise.
- A *hand-off* passes the customer to a person.

Code checks sources and hand-offs. A judge says whether an answer is right and claims no more than its sources.
"""
