"""The plain questions that stand for the language's words, and the lists that some are answered from."""

from collections.abc import Iterator
from typing import TypeAlias

from cascade.editor.outline import Outline
from cascade.syntax import tree
from cascade.syntax.spelling import as_written

# Lists to choose from, by name. Each choice has what is written, and what is shown for it.
Choices: TypeAlias = dict[str, list[tuple[str, str]]]

HIT = "When it is true, how often would this witness say so?"
FALSE_ALARM = "When it is false, how often would this witness still say that it is true?"
RATES = {
    **dict.fromkeys(("hit rate", "sensitivity"), HIT),
    **dict.fromkeys(("false alarm rate", "false positive rate"), FALSE_ALARM),
    **dict.fromkeys(
        ("specificity", "correct rejection rate"), "When it is false, how often would this witness deny it?"
    ),
    "miss rate": "When it is true, how often would this witness deny it?",
    "correct": "How often is this witness right, whether it is true or false?",
    "positive ratio": "What is the likelihood ratio of a yes?",
    "negative ratio": "What is the likelihood ratio of a no?",
}
DESCRIPTIONS = {
    "hypothesis": "What is this account?",
    "event": "What may have happened?",
    "source": "Who is the witness, or what is the test?",
    "profile": "What kind of witness is this?",
    "finding": "What was found?",
    "parameter": "What is this number?",
    "action": "What could be done?",
    "version": "Whose version is this?",
}
CASE_DETAILS = {
    "question": "What is the evidence meant to decide?",
    "background": "What is the background?",
    "assume": "What do you assume?",
    "not considered": "What have you left out of account?",
    "reference": "Your reference",
    "for": "Who is the report for?",
    "author": "Who signs it?",
    "qualifications": "Their qualifications",
    "declaration": "The declaration above the signature",
}
OTHER_PROSE = {"note": "Note", "denied": "How would you say that it did not happen?", "unit": "In what unit?"}
NAME = "Short name"
WHO, ABOUT, ANSWER = "Who spoke?", "What were they asked about?", "Did they say that it is true?"
WHAT, IS_SO = "What is established?", "Is it so?"


def described(outline: Outline, key: str) -> str:
    """The author's description, or else the name."""
    return outline.description(key).removesuffix(".") or outline.declared[key].declaration.name.text


def condition_words(outline: Outline, condition: tree.Condition) -> str:
    """To follow 'if'."""
    match condition:
        case tree.Claim(speakers=(), verb="", subject=subject) if subject.key in outline.declared:
            return f"{'it is false that ' if condition.denied else ''}“{described(outline, subject.key)}”"
    return " ".join(condition.span.text.split())


def how_probable(condition: str) -> str:
    return f"How probable is this if {condition}?"


def declared(outline: Outline, keyword: str) -> list[tree.Name]:
    return [each.declaration.name for each in outline.declared.values() if each.head.keyword == keyword]


def _claims(outline: Outline, names: list[tree.Name]) -> Iterator[tuple[str, str]]:
    for name in names:
        states = outline.states_of(name.key).values()
        if not states:
            yield name.text, described(outline, name.key)
        for state in states:
            yield f"{name.text} is {as_written(state.text)}", f"{described(outline, name.key)}: {state.text}"


def choices(outline: Outline) -> Choices:
    sources = declared(outline, "source")
    scales = {name: outline.states_of(name.key).values() for name in sources}
    events = declared(outline, "event")
    return {
        "yes or no": [("yes", "Yes"), ("no", "No")],
        "witnesses": [(name.text, described(outline, name.key)) for name in sources if not scales[name]],
        "events": list(_claims(outline, [name for name in events if name.key != outline.compared])),
        "claims": list(_claims(outline, [*events, *declared(outline, "hypothesis")])),
        **{
            f"answers of {name.key}": [(as_written(each.text), each.text) for each in answers]
            for name, answers in scales.items()
            if answers
        },
    }


def claim_text(speaker: str, subject: str, answer: str) -> str:
    """`speaker` is empty for what is observed or known."""
    return f"{speaker + ' says ' if speaker else ''}{'not ' if answer == 'no' else ''}{subject}"
