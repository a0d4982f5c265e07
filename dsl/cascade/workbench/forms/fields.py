"""The parts of a form. Each field knows the least change to the text that gives it another value."""

import datetime
import re
from collections.abc import Callable, Mapping
from typing import Literal, NamedTuple, TypeAlias

from cascade.diagnostics.messages import CallError
from cascade.diagnostics.spans import Span
from cascade.editor.outline import Outline
from cascade.syntax import tree
from cascade.syntax.tree import Line, Statement
from cascade.workbench.case_files import Json
from cascade.workbench.text_edits import (
    Edit,
    after,
    as_number,
    as_text,
    below,
    extent,
    indentation,
    removal,
    tokens_of,
    with_its_basis,
)

Kind = Literal["words", "paragraphs", "basis", "name", "number", "date", "choice"]
Change: TypeAlias = Callable[[str], list[Edit]]
BASIS = "Where does this come from?"


class Question(NamedTuple):
    """`choices` names a list of them. `only_if` is another question's key, and the answer that brings this one up."""

    key: str
    text: str
    kind: Kind
    choices: str = ""
    example: str = ""
    is_optional: bool = False
    only_if: tuple[str, str] | None = None

    def is_asked(self, answers: Mapping[str, str]) -> bool:
        if not self.only_if:
            return True
        key, wanted = self.only_if
        return answers.get(key) == wanted


class Field(NamedTuple):
    question: Question
    value: str
    change: Change

    def to_dict(self) -> Json:
        return {"part": "field", **self.question._asdict(), "value": self.value}


class Remark(NamedTuple):
    """Words between the fields, lines that the forms cannot express, or the title of a fold that holds the rest."""

    text: str
    part: Literal["remark", "verbatim", "fold"] = "remark"

    def to_dict(self) -> Json:
        return self._asdict()


Part: TypeAlias = Field | Remark


def verbatim(span: Span) -> Remark:
    return Remark(span.text, "verbatim")


def _unwrapped(text: str) -> str:
    return "\n\n".join(" ".join(each.split()) for each in re.split(r"\n\s*\n", text))


def _with_blanks_before(span: Span) -> Span:
    return span._replace(start=len(span.file.text[: span.start].rstrip()))


def heading_text(
    statement: Statement, question: Question, value: str, name: tree.Name | None = None
) -> Field:
    """The text on a statement's first line. Where the statement has a `name`, it can do without one."""
    head = statement.head

    def change(typed: str) -> list[Edit]:
        written = _heading_span(head, name, has_text=bool(value))
        if not typed.strip():
            if not (name or question.is_optional):
                raise CallError("This cannot be left empty.")
            return [Edit(_with_blanks_before(written), "")] if written else []
        if written:
            return [Edit(written, as_text(typed))]
        return [after(name.span if name else head.span, f" {as_text(typed)}")]

    return Field(question, _unwrapped(value), change)


def _heading_span(head: Line, name: tree.Name | None, *, has_text: bool) -> Span | None:
    """A description stands straight after its name, or else last before any basis. Other quotes are states."""
    end = min((each.start for each in tokens_of(head.span, "_BASIS")), default=head.span.end)
    texts = [each for each in tokens_of(head.span, "TEXT") if each.start < end]
    if texts and not (name and head.span.file.text[name.span.end : texts[0].start].strip()):
        return texts[0]
    return texts[-1] if has_text else None


def detail(statement: Statement, line: Line | None, keyword: str, written: Callable[[str], str]) -> Change:
    """For a line that is its keyword and one value. It is added when it is given, and removed when it is cleared."""

    def change(typed: str) -> list[Edit]:
        if not typed.strip():
            return [removal(line.span)] if line else []
        if line:
            value = re.search(r'["“”„\d]', line.span.text)
            assert value
            return [Edit(line.span._replace(start=line.span.start + value.start()), written(typed))]
        alike = [each.span for each in statement.details if each.keyword == keyword]
        return [
            below(
                alike[-1] if alike else extent(statement),
                f"{indentation(statement)}{keyword} {written(typed)}",
            )
        ]

    return change


def prose(statement: Statement, line: Line | None, keyword: str, question: Question) -> Field:
    value = line.content.text if line and isinstance(line.content, tree.Prose) else ""
    return Field(question, _unwrapped(value), detail(statement, line, keyword, as_text))


def as_date(typed: str) -> str:
    try:
        return datetime.date.fromisoformat(typed).isoformat()
    except ValueError:
        raise CallError("Give a date, as in 2026-03-14.") from None


def date(statement: Statement, text: str) -> Part:
    day, line = next(((each.day, line) for each, line in statement.each(tree.Date)), (None, None))
    if line and isinstance(day, datetime.datetime):
        return verbatim(line.span)
    question = Question("date", text, "date", is_optional=True)
    return Field(question, day.isoformat() if day else "", detail(statement, line, "date", as_date))


def as_share(typed: str, outline: Outline) -> str:
    return "rest" if typed.strip().lower() in ("rest", "the rest") else as_number(typed, outline)


def _is_above_one(text: str) -> bool:
    return bool(re.fullmatch(r"\d+(?:\.\d+)?", text.strip())) and float(text) > 1


def check_probability(typed: str) -> None:
    """A finding's numbers need only be in proportion, so the language would take 31 where 31% was meant."""
    if _is_above_one(typed):
        hint = f"Did you mean {typed.strip()}%?" if float(typed) <= 100 else "Give it as 80%, or as 40 of 50."
        raise CallError(f"A probability is at most 1. {hint}")


def number(outline: Outline, span: Span, key: str, text: str, *, is_probability: bool = False) -> Field:
    def change(typed: str) -> list[Edit]:
        if is_probability and not _is_above_one(span.text):
            check_probability(typed)
        return [Edit(span, as_share(typed, outline))]

    return Field(Question(key, text, "number"), " ".join(span.text.split()), change)


def basis(line: Line, key: str) -> Field:
    def change(typed: str) -> list[Edit]:
        whole = with_its_basis(line)
        keywords = tokens_of(whole, "_BASIS")
        if not keywords:
            return [after(line.span, f"  basis {as_text(typed)}")] if typed.strip() else []
        text = tokens_of(whole, "TEXT")[-1]
        if typed.strip():
            return [Edit(text, as_text(typed))]
        clause = keywords[0].to(text)
        return [Edit(_with_blanks_before(clause), "") if whole == line.span else removal(clause)]

    return Field(Question(f"{key} basis", BASIS, "basis", is_optional=True), _unwrapped(line.basis), change)
