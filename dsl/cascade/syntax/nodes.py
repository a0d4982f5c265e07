"""The grammar's rules -> nodes of the tree. Each public function has the name of a rule, and takes its children."""

import datetime
import inspect
import re
from collections.abc import Callable
from typing import Any, TypeVar

from cascade.diagnostics.messages import CaseError, fault
from cascade.diagnostics.spans import SourceFile, Span
from cascade.syntax import tree
from cascade.syntax.characters import foreign_character
from cascade.syntax.keywords import KEYWORDS
from cascade.syntax.limits import DEEPEST_NESTING, LONGEST_HEARSAY, LONGEST_NAME
from cascade.syntax.spelling import PLAIN_SIGNS, RESERVED, input_key, is_name, name_key, words_of
from cascade.syntax.tree import Claim, Condition, Expression, Name, Numeral, Share

CALLS = (
    "a distribution names its numbers, as in normal(mean 8, sd 2), lognormal(median 90, factor 3), poisson(mean 6), "
    "binomial(rate 0.3) or circular(x 27, y 60, cep 20); the functions are exp, ln, sqrt and logistic"
)

T = TypeVar("T")
_Expected = Numeral | tree.Operation | str
_Limits = tuple[Numeral | None, Expression, Expression]  # with their confidence level first


class Token:
    """`type` is the name of a terminal."""

    __slots__ = ("file", "start", "text", "type")

    def __init__(self, type: str, text: str, file: SourceFile, start: int) -> None:
        self.type = type
        self.text = text
        self.file = file
        self.start = start

    @property
    def end(self) -> int:
        return self.start + len(self.text)

    @property
    def span(self) -> Span:
        return Span(self.file, self.start, self.start + len(self.text))


# ---- Lines, and the shapes that any rule may have


def line(content: T, basis: str | None) -> tuple[T, str | None]:
    return content, basis


def lone_basis(basis: str) -> tuple[None, str]:
    return None, basis


def repeated(first: T) -> list[T]:
    return [first]


def repeated_again(earlier: list[T], another: T) -> list[T]:
    earlier.append(another)
    return earlier


def bracketed(inner: T) -> T:
    return inner


# ---- Words


def text(token: Token) -> str:
    quoted = token.text
    if len(quoted) >= 6 and not quoted[:3].strip('"“”'):
        return inspect.cleandoc(re.sub(r"\A\s*\n", "\n", quoted[3:-3])).strip()
    return quoted[1:-1].strip()


basis = text


def _name(token: Token) -> Name:
    written, span = token.text, token.span
    if len(written) > LONGEST_NAME:
        raise _too_long(span)
    key = name_key(written)
    if key in RESERVED:
        raise fault(
            span,
            f"a name is needed here, and '{written}' is a reserved word",
            f"if it is meant as the name, choose another, such as '{written}_1'; if not, a name is missing before it",
        )
    if not written.isascii() and not is_name(written):
        raise foreign_character(span) or fault(
            span,
            f"'{written}' cannot be a name",
            "a name is made of letters, digits, _ and -; a state or an answer may be put in quotes",
        )
    return Name(written, key, span)


def _numeral(token: Token) -> Numeral:
    return Numeral(token.text, token.span)


# Every other terminal reaches its rule as a Token.
OF_TERMINALS: dict[str, Callable[[Token], Any]] = {"NAME": _name, "NUMERAL": _numeral}


def quoted_name(token: Token) -> Name:
    written, span = " ".join(text(token).split()), token.span
    if not written:
        raise fault(span, "this name is empty", "write the name between the quotes")
    if len(written) > LONGEST_NAME:
        raise _too_long(span)
    return Name(written, name_key(written), span)


def _too_long(span: Span) -> CaseError:
    return fault(
        span,
        f"this name has more than {LONGEST_NAME} characters",
        "shorten it, and add a description or a note",
    )


# ---- Lines that open a statement

compare = tree.Compare
include = tree.Include
ask = tree.Ask
moment = tree.Moment


def case(title: str | None) -> tree.Title:
    return tree.Title(title or "")


def declaration(keyword: Token, name: Name, description: str | None) -> tree.Declaration:
    return tree.Declaration(name, description or "")


def likeness(
    keyword: Token, name: Name, before: str | None, like: tree.Like, after: str | None
) -> tree.Declaration:
    if words_of(keyword.text) not in ("source", "profile"):
        raise fault(
            keyword.span,
            "only a source can be like a profile",
            "to share a number between others, make it a parameter",
        )
    return tree.Declaration(name, _description(before, after), like)


def definition(
    keyword: Token, name: Name, before: str | None, condition: Condition, after: str | None
) -> tree.Declaration:
    if (kind := words_of(keyword.text)) != "event":
        hint = "declare it with 'event'"
        if kind in ("source", "profile"):
            hint = f"to give it the rates of a profile, write: {kind} {name.text} like {condition.span.text}"
        raise fault(keyword.span, "only an event can be defined with '='", hint)
    return tree.Declaration(name, _description(before, after), condition)


def parameter(name: Name, before: str | None, value: Expression, after: str | None) -> tree.Declaration:
    return tree.Declaration(name, _description(before, after), value)


def _description(before: str | None, after: str | None) -> str:
    """It may stand on either side of the value."""
    return " ".join(filter(None, (before, after)))


def evidence(keyword: Token, claim: Claim, label: Name | None) -> tree.Assertion:
    return tree.Assertion(claim, label)


def banded_evidence(keyword: Token, event: Name, value: Expression, label: Name | None) -> tree.Assertion:
    return tree.Assertion(bare_claim(event), label, value)


def contrast(name: Name, first: Condition, second: Condition) -> tree.Contrast:
    return tree.Contrast(name, (first, second))


def expect_contrast(contrast: Name, at_estimates: Token | None, expected: _Expected) -> tree.Expect:
    return tree.Expect(True, None, bool(at_estimates), expected, contrast)


def expect_ratio(against: Claim | None, at_estimates: Token | None, expected: _Expected) -> tree.Expect:
    return tree.Expect(True, against, bool(at_estimates), expected)


def expect_probability(claim: Claim, at_estimates: Token | None, expected: _Expected) -> tree.Expect:
    return tree.Expect(False, claim, bool(at_estimates), expected)


def no_number(word: Token) -> str:
    return words_of(word.text)


def ratio_standard(title: str, claim: Claim | None, side: Token, threshold: Expression) -> tree.Standard:
    return tree.Standard(title, True, claim, words_of(side.text) == "above", threshold)


def probability_standard(title: str, claim: Claim, side: Token, threshold: Expression) -> tree.Standard:
    return ratio_standard(title, claim, side, threshold)._replace(of_ratio=False)


def judged(assessor: str, *opinions: tuple[Claim, Expression]) -> tree.Judged:
    return tree.Judged(assessor, opinions)


def opinion(about: Claim | Name, value: Expression) -> tuple[Claim, Expression]:
    return bare_claim(about) if isinstance(about, Name) else about, value


def version(name: Name, description: str | None) -> tree.Version:
    return tree.Version(name, description or "")


# ---- Lines that belong to the statement above

posteriors_hidden = tree.PosteriorsHidden
cost = tree.Cost
scale = tree.VerbalScaleName
like = tree.Like
cause = tree.Cause
bare_state = tree.QuotedState


def setting(name: Name | Token, value: Expression) -> tree.Setting:
    if isinstance(name, Token):
        name = Name(" ".join(name.text.split()), input_key(name.text), name.span)
    return tree.Setting(name, value)


def exclusion(*labels: Name) -> tree.Exclusion:
    return tree.Exclusion(labels)


def prose(keyword: Token, words: str) -> tree.Prose:
    return tree.Prose(words_of(keyword.text), words)


def titled(keyword: Token, title: str, words: str | None) -> tree.Titled:
    if not title or (words_of(keyword.text) == "section" and not words):
        example = KEYWORDS[words_of(keyword.text)].example
        raise fault(keyword.span, "this needs a title and then its text", f"write it as in: {example}")
    return tree.Titled(" ".join(title.split()), words or "")


def verbal(words: str, side: Token, value: Expression) -> tree.VerbalBand:
    if words_of(side.text) != "above":
        hint = "a ratio below 1 is read as its reciprocal, so give each band by the ratio that it is above"
        raise fault(side.span, "a band starts 'above' a ratio", hint)
    return tree.VerbalBand(" ".join(words.split()), value)


def date(written: Token, time: Token | None) -> tree.Date:
    try:
        day = datetime.date.fromisoformat(written.text.translate(PLAIN_SIGNS))
    except ValueError:
        raise fault(
            written.span,
            f"{written.text} is not a date in the form year-month-day",
            "write it as in: date 2026-03-14",
        ) from None
    if time is None:
        return tree.Date(day)
    try:
        hour, minute, second, *_ = map(int, f"{time.text}:00".removeprefix("T").split(":"))
        return tree.Date(datetime.datetime.combine(day, datetime.time(hour, minute, second)))
    except ValueError:
        hint = "write it on the 24-hour clock, as in: date 2026-03-14 21:30"
        raise fault(time.span, f"{time.text} is not a time of day", hint) from None


def prior(odds: Token | None, share: Share) -> tree.Prior:
    return tree.Prior(odds is not None, share)


def states(*names: Name) -> tree.States:
    return tree.States(names)


def stage(name: Name, description: str | None, like: tree.Like | None) -> tree.Stage:
    return tree.Stage(name, description or "", like)


def bands(*each: tree.Band) -> tree.Bands:
    return tree.Bands(each)


def band(name: Name, word: Token | None, edge: Expression | None) -> tree.Band:
    return tree.Band(name, edge, word is not None and words_of(word.text) == "up to")


def other_causes(chance: Expression) -> tree.Cause:
    return tree.Cause(None, chance)


def weights(*entries: tuple[Name, Share]) -> tree.Weights:
    return tree.Weights(entries)


def only_in(*versions: Name) -> tree.OnlyIn:
    return tree.OnlyIn(versions)


def measured(keyword: Token, *values: Expression) -> tree.Measured:
    _, _, censoring = words_of(keyword.text).partition(" ")
    return tree.Measured(censoring, values)


def unconditional(body: tree.Body) -> tree.Row:
    return tree.Row("", None, body)


def given(condition: Condition, body: tree.Body | None) -> tree.Row:
    return tree.Row("given", condition, body)


def otherwise(body: tree.Body | None) -> tree.Row:
    return tree.Row("otherwise", None, body)


def rest(word: Token) -> tree.Rest:
    return tree.Rest(word.span)


def shares(*entries: tuple[Name, Share]) -> tree.StateRow:
    name, share = entries[0]
    if len(entries) == 1 and isinstance(share, tree.Operation) and share.operator == "group":
        raise fault(name.span.to(share.span), "this is neither a function nor a distribution", CALLS)
    return tree.StateRow(entries, counted=False)


def counts(*entries: tuple[Name, Share]) -> tree.StateRow:
    return tree.StateRow(entries, counted=True)


def named_share(name: Name, share: Expression | Token) -> tuple[Name, Share]:
    return name, rest(share) if isinstance(share, Token) else share


def rates(*entries: tree.Rate) -> tree.Rates:
    return tree.Rates(entries)


def rate(word: Token, value: Expression) -> tree.Rate:
    return tree.Rate(words_of(word.text), value, word.span)


def distribution(family: Token, *arguments: tuple[Name, Expression]) -> tree.DensityCall:
    return tree.DensityCall(words_of(family.text.removesuffix("(")), arguments, family.span)


def argument(name: Name, value: Expression) -> tuple[Name, Expression]:
    return name, value


# ---- Claims and conditions


def either(*operands: Condition) -> Condition:
    return _compound("or", operands) if len(operands) > 1 else operands[0]


def both(*operands: Condition) -> Condition:
    return _compound("and", operands) if len(operands) > 1 else operands[0]


def neither(word: Token, operand: Condition) -> Condition:
    return _compound("not", (operand,))


def _compound(operator: str, operands: tuple[Condition, ...]) -> tree.Compound:
    span = operands[0].span.to(operands[-1].span)
    return tree.Compound(operator, operands, span, _deeper(operands, span))


def at_least(count: Numeral, of: Token, *parts: Condition) -> tree.Compound:
    least = int(count.text) if count.text.isdecimal() and len(count.text) < 10 else 0
    if not 1 <= least <= len(parts):
        raise fault(
            count.span,
            f"this must be a whole number from 1 to {len(parts):,}, the number of parts that follow",
            "put commas between the parts, as in: at least 2 of fever, rash, swelling",
        )
    span = count.span.to(parts[-1].span)
    return tree.Compound("at least", parts, span, _deeper(parts, span), least)


def bare_claim(subject: Name) -> Claim:
    return Claim((), subject, "", None, False, subject.span)


def state_claim(event: Name, denial: Token | None, state: Name) -> Claim:
    return Claim((), event, "is", state, denial is not None, event.span.to(state.span))


def answer_claim(source: Name, answer: Name) -> Claim:
    return Claim((), source, "answers", answer, False, source.span.to(answer.span))


def said_claim(source: Name, said: Claim) -> Claim:
    speakers, subject, verb, state, denied, span = said
    if len(speakers) == LONGEST_HEARSAY:
        raise fault(
            source.span,
            f"this passes through more than {LONGEST_HEARSAY:,} sources",
            "let one source stand for a part of the chain",
        )
    return Claim((source, *speakers), subject, verb, state, denied, source.span.to(span))


def denied_claim(word: Token, claim: Claim) -> Claim:
    speakers, subject, verb, state, denied, span = claim
    return Claim(speakers, subject, verb, state, not denied, Span(span.file, word.start, span.end))


# ---- Numbers


def operation(left: Expression, sign: Token, right: Expression) -> tree.Operation:
    operator = "in" if sign.type == "IN" else sign.text.translate(PLAIN_SIGNS).lower()
    return _operation(operator, left.span.to(right.span), left, right)


def negative(sign: Token, operand: Expression) -> tree.Operation:
    return _operation("negative", sign.span.to(operand.span), operand)


def group(opening: Token, inner: Expression, closing: Token) -> tree.Operation:
    return _operation("group", opening.span.to(closing.span), inner)


def function(opening: Token, inner: Expression, closing: Token) -> tree.Operation:
    return _operation(words_of(opening.text.removesuffix("(")), opening.span.to(closing.span), inner)


def _operation(operator: str, span: Span, *operands: Expression) -> tree.Operation:
    return tree.Operation(operator, operands, span, _deeper(operands, span))


def confidence(level: Numeral, low: Expression, high: Expression) -> _Limits:
    return level, low, high


def dashed_confidence(level: Numeral, ends: Expression) -> _Limits:
    """`0.79-0.91`, as journals print it, has been read as a subtraction."""
    if not (isinstance(ends, tree.Operation) and ends.operator == "-"):
        raise fault(ends.span, "an interval has two limits", "write it as in: 0.85 (95% CI 0.79 to 0.91)")
    low, high = ends.operands
    return level, low, high


def limits(estimate: Expression, low: Expression, high: Expression, closing: Token) -> tree.Spread:
    return interval(estimate, (None, low, high), closing)


def interval(estimate: Expression, limits: _Limits, closing: Token) -> tree.Spread:
    level, low, high = limits
    span = estimate.span.to(closing.span)
    return tree.Spread(estimate, low, high, level, span, _deeper((estimate, low, high), span))


def _deeper(operands: tuple[Expression | Condition, ...], span: Span) -> int:
    depth: int = 1 + max([getattr(operand, "depth", 0) for operand in operands])
    if depth > DEEPEST_NESTING:
        raise nested_too_deeply(span)
    return depth


def nested_too_deeply(span: Span) -> CaseError:
    return fault(
        span,
        f"this is nested more than {DEEPEST_NESTING} levels deep",
        "give its parts names, as parameters or events",
    )
