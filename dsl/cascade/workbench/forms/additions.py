"""The forms that add a statement. None has a number filled in: every number in a case is its author's."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial
from typing import NamedTuple, TypeAlias

from cascade.diagnostics.messages import CallError
from cascade.editor.outline import Outline
from cascade.syntax import tree
from cascade.workbench.case_files import Json
from cascade.workbench.forms import wording
from cascade.workbench.forms.fields import BASIS, Question, check_probability
from cascade.workbench.forms.names import new_name
from cascade.workbench.forms.wording import Choices
from cascade.workbench.text_edits import Edit, as_number, as_text, at_the_end, below, extent

Answers: TypeAlias = Mapping[str, str]

_ACCOUNTS = "the accounts"
_DECLARATIONS = (
    "case",
    "include",
    "compare",
    "hypothesis",
    "parameter",
    "event",
    "profile",
    "source",
    "known",
)
_SEQUENCE = ("report", "observed", "finding", "moment", "expect", "judged")
_ONE_LINERS = ("report", "observed", "known", "moment", "hypothesis")
_NUMBER_EXAMPLE = "80%, or 40 of 50, or 0.8 (0.7 to 0.9)"
_BASIS = Question(
    "basis", BASIS, "basis", example="A study, an exhibit, or your own judgment", is_optional=True
)


class Addition(NamedTuple):
    keyword: str
    button: str
    questions: Sequence[Question]
    lines: Callable[[Answers], list[str]]

    def to_dict(self) -> Json:
        return {
            "key": self.keyword,
            "button": self.button,
            "questions": [each._asdict() for each in self.questions],
        }


def additions(outline: Outline, choices: Choices) -> Iterator[Addition]:
    """Those that the case has enough in it for. What an event may depend on is added to the `choices`."""
    keywords = {each.head.keyword for each in outline.all_statements}
    accounts = _accounts(outline)
    if "case" not in keywords:
        title = Question("title", "What is the case called?", "words")
        yield Addition(
            "case", "Give the case a title", [title], lambda said: [f"case {as_text(said['title'])}"]
        )
    if "compare" not in keywords:
        questions = _naming("hypothesis", "The defendant drove the car", "driver")
        yield Addition("hypothesis", "Add an account", questions, partial(_declared, outline, "hypothesis"))
    if len(accounts) < 2:
        return
    yield _event(outline, choices, accounts)
    yield _source(outline)
    yes_or_no = Question("answer", wording.ANSWER, "choice", "yes or no")
    if choices["witnesses"]:
        who = Question("speaker", wording.WHO, "choice", "witnesses")
        questions = [who, Question("subject", wording.ABOUT, "choice", "claims"), yes_or_no]
        yield Addition("report", "Add what a witness said", questions, partial(_assertion, "report"))
    if choices["events"]:
        questions = [
            Question("subject", wording.WHAT, "choice", "events"),
            yes_or_no._replace(text=wording.IS_SO),
        ]
        yield Addition("observed", "Add an established fact", questions, partial(_assertion, "observed"))
        yield Addition("known", "Add agreed background", questions, partial(_assertion, "known"))
    chances = _chances(accounts)
    yield Addition(
        "finding",
        "Add a finding",
        [*_naming("finding", "Fibres that match his jacket", "fibres"), *chances, _BASIS],
        lambda said: [*_declared(outline, "finding", said), *_rows(said, chances)],
    )
    moment = Question("moment", "What moment is this?", "words", example="09:30, on discharge")
    yield Addition("moment", "Mark a moment", [moment], lambda said: [f"moment {as_text(said['moment'])}"])


def _accounts(outline: Outline) -> list[tuple[str, str]]:
    """Each as a condition, and in words."""
    if outline.compared not in outline.declared:
        names = wording.declared(outline, "hypothesis")
        return [(name.text, f"“{wording.described(outline, name.key)}”") for name in names]
    name = outline.declared[outline.compared].declaration.name
    if states := outline.states_of(name.key).values():
        return [(f"{name.text} is {each.span.text}", f"{name.text} is “{each.text}”") for each in states]
    return _either_way(outline, name)


def _either_way(outline: Outline, name: tree.Name) -> list[tuple[str, str]]:
    words = f"“{wording.described(outline, name.key)}”"
    return [(name.text, words), (f"not {name.text}", f"it is false that {words}")]


def _naming(keyword: str, description: str, name: str) -> list[Question]:
    return [
        Question("description", wording.DESCRIPTIONS[keyword], "words", example=description),
        Question("name", f"{wording.NAME}, for the diagram", "name", example=name, is_optional=True),
    ]


def _chances(conditions: Sequence[tuple[str, str]], only_if: tuple[str, str] | None = None) -> list[Question]:
    return [
        Question(
            f"given {written}",
            wording.how_probable(words),
            "number",
            example=_NUMBER_EXAMPLE,
            only_if=only_if,
        )
        for written, words in conditions
    ]


def _event(outline: Outline, choices: Choices, accounts: Sequence[tuple[str, str]]) -> Addition:
    causes = [name for name in wording.declared(outline, "event") if not outline.states_of(name.key)]
    choices["causes"] = [
        (_ACCOUNTS, "Which account is true"),
        *((name.text, f"Whether “{wording.described(outline, name.key)}”") for name in causes),
    ]
    questions = _naming("event", "His car was at the scene", "car")
    chances = _chances(accounts, ("cause", _ACCOUNTS) if causes else None)
    if causes:
        questions.append(Question("cause", "What does it depend on?", "choice", "causes"))
        for name in causes:
            chances += _chances(_either_way(outline, name), ("cause", name.text))
    return Addition(
        "event",
        "Add an event",
        [*questions, *chances, _BASIS],
        lambda said: [*_declared(outline, "event", said), *_rows(said, chances)],
    )


def _source(outline: Outline) -> Addition:
    rates = [
        Question("hit", wording.HIT, "number", example=_NUMBER_EXAMPLE),
        Question("false alarm", wording.FALSE_ALARM, "number", example="5%, or 2 of 40"),
    ]

    def lines(said: Answers) -> list[str]:
        row = f"  hit rate {said['hit']}, false alarm rate {said['false alarm']}{_basis(said)}"
        return [*_declared(outline, "source", said), row]

    return Addition(
        "source",
        "Add a witness or test",
        [*_naming("source", "A neighbour, 40 m away", "neighbour"), *rates, _BASIS],
        lines,
    )


def _declared(outline: Outline, keyword: str, said: Answers) -> list[str]:
    return [
        f"{keyword} {new_name(outline, said['name'], said['description'])} {as_text(said['description'])}"
    ]


def _basis(said: Answers) -> str:
    return f"  basis {as_text(said['basis'])}" if said["basis"] else ""


def _rows(said: Answers, chances: Sequence[Question]) -> list[str]:
    keys = dict.fromkeys(each.key for each in chances if each.key in said)
    return [f"  {key}: {said[key]}{_basis(said)}" for key in keys]


def _assertion(keyword: str, said: Answers) -> list[str]:
    return [f"{keyword} {wording.claim_text(said.get('speaker', ''), said['subject'], said['answer'])}"]


def added(outline: Outline, choices: Choices, addition: Addition, typed: Answers) -> Edit:
    """Raises CallError, which names the question at fault."""
    said = {}
    for question in addition.questions:
        if not question.is_asked(typed):
            continue
        answer = said[question.key] = typed.get(question.key, "").strip()
        is_unlisted = question.choices and answer not in dict(choices[question.choices])
        if is_unlisted or not (answer or question.is_optional):
            raise CallError(f"This still needs an answer: {question.text}")
        if question.kind == "number":
            try:
                said[question.key] = as_number(answer, outline)
                if question.key.startswith("given "):
                    check_probability(answer)
            except CallError as error:
                raise CallError(f"{question.text} {error}") from None
    return _placed(outline, addition.keyword, addition.lines(said))


def _placed(outline: Outline, keyword: str, lines: list[str]) -> Edit:
    """In the main file: evidence after all the evidence, and a declaration after the last that comes before it."""
    file = outline.files[outline.path]
    statements = outline.statements[file]
    order: tuple[str, ...] = (*_DECLARATIONS, *_SEQUENCE)
    if keyword in _DECLARATIONS:
        order = _DECLARATIONS[: _DECLARATIONS.index(keyword) + 1]
    if keyword == "known":  # after a moment it would be hindsight
        moments = [position for position, each in enumerate(statements) if each.head.keyword == "moment"]
        statements = statements[: min(moments, default=len(statements))]
    last = next((each for each in reversed(statements) if each.head.keyword in order), None)
    if last is None:
        if not outline.statements[file]:
            return at_the_end(file, *lines)
        first = outline.statements[file][0].head.span
        start = first.start - first.column + 1
        return Edit(first._replace(start=start, end=start), "\n".join(lines) + "\n\n")
    is_close = keyword in _ONE_LINERS and last.head.keyword == keyword
    return below(extent(last), *([] if is_close else [""]), *lines)
