"""A row of counts -> a Dirichlet over its states."""

from collections.abc import Mapping, Sequence
from fractions import Fraction

from cascade.compile.numbers import Numbers
from cascade.compile.shares import Part, left_by
from cascade.diagnostics.messages import fault
from cascade.diagnostics.spans import Span
from cascade.model.quantities import ONE, Number, Quantity, combine, complement, named, uncertain
from cascade.model.roles import Identity, Role
from cascade.model.uncertainty import Counts
from cascade.syntax.tree import Rest
from cascade.text.phrases import listing

Tallies = Mapping[Part, Fraction]
MOST_ANSWERS_NAMED = 3
# Each one that is taken off singly adds a share to every entry after it.
MOST_ANSWERS_PEELED = 3


def read_counts(
    parts: Sequence[Part], numbers: Numbers, span: Span, *, reported: Sequence[str] | None
) -> tuple[Number, ...]:
    """Given the entries that a setting holds, the others are a Dirichlet over what those leave.

    Only a profile's row is shared, and has the answers that are `reported` from it, the commonest first.
    """
    is_shared = reported is not None
    tallies = _tallies(parts, numbers, span)
    free = [part for part in parts if part.identity not in numbers.settings]
    if not free:
        raise fault(
            span, "every number of this row of counts is set", "leave one out: it follows from the others"
        )
    if len(free) == len(parts) > 1 and not is_shared:
        whole = _entries(parts, tallies, is_whole=True)
        numbers.closed_rows.append(tuple(whole.values()))
        return tuple(map(numbers.record, whole.values()))

    held, left = {}, ONE
    if len(free) < len(parts):
        own = _entries(parts, tallies, is_whole=True)
        held = {part: numbers.count_as_set(own[part]) for part in parts if part.identity in numbers.settings}
        left = left_by(list(held.values()), numbers, "the numbers of this row", span)
    if is_shared or len(free) == 1:
        leading = [part for answer in reported or () for part in free if part.state == answer]
        formulas = _peeled(free, leading[:MOST_ANSWERS_PEELED], left, tallies, numbers)
    else:
        shares = _entries(free, tallies, is_whole=False)
        numbers.closed_rows.append(tuple(shares.values()))
        formulas = {part: combine("*", share, left) for part, share in shares.items()}
    row = held | {part: _entry(part, each) for part, each in formulas.items()}
    return tuple([numbers.record(row[part]) for part in parts])


def _tallies(parts: Sequence[Part], numbers: Numbers, span: Span) -> Tallies:
    tallies = {}
    for part in parts:
        if isinstance(part.share, Rest):
            raise fault(part.share.span, "'rest' cannot stand among counts", "give this count as a number")
        tallies[part] = numbers.count(part.share)
    if sum(tallies.values()) <= 1 and any(each.denominator > 1 for each in tallies.values()):
        hint = "leave out the word 'counts', or give the numbers of cases"
        raise fault(span, "these counts add up to 1 or less, so they seem to be probabilities", hint)
    return tallies


def _entries(parts: Sequence[Part], tallies: Tallies, *, is_whole: bool) -> dict[Part, Number]:
    """Each with its own Beta. That is all that is needed of a row that no two tables hold."""
    total, row = sum((tallies[part] for part in parts), Fraction(0)), {}
    for part in parts:
        identity = part.identity if is_whole else Identity(Role.TERM, claim="share", within=part.identity)
        row[part] = uncertain(Counts(tallies[part], total, len(parts)), identity, part.share.span, part.basis)
    return row


def _entry(part: Part, formula: Quantity) -> Number:
    if isinstance(formula, Number) and formula.identity == part.identity:
        return formula
    return named(formula, part.identity, part.share.span, part.basis)


def _peeled(
    parts: Sequence[Part], leading: Sequence[Part], whole: Quantity, tallies: Tallies, numbers: Numbers
) -> dict[Part, Quantity]:
    """A Dirichlet as a tree of independent Betas, so that several tables can share it like any other unknown.

    The `leading` answers come off one at a time, so the first share is that entry itself, and evidence of those
    answers rests on no share of the others.
    """
    row: dict[Part, Quantity] = {}
    for part in leading[: len(parts) - 1]:
        others = [each for each in parts if each != part and each not in row]
        identity = part.identity
        if row:
            identity = identity._replace(
                claim=f"{identity.claim} (if not {_answers([*row])})", within=identity
            )
        elif whole is not ONE:
            identity = _rather_than([part], others)
        row[part], whole = _divided(whole, [part], others, identity, tallies, numbers)
    return row | _halved([each for each in parts if each not in row], whole, tallies, numbers)


def _halved(
    parts: Sequence[Part], whole: Quantity, tallies: Tallies, numbers: Numbers
) -> dict[Part, Quantity]:
    """By halves, since an entry then rests on few shares."""
    if len(parts) == 1:
        return {parts[0]: whole}
    first, second = parts[: len(parts) // 2], parts[len(parts) // 2 :]
    sides = _divided(whole, first, second, _rather_than(first, second), tallies, numbers)
    return _halved(first, sides[0], tallies, numbers) | _halved(second, sides[1], tallies, numbers)


def _rather_than(first: Sequence[Part], second: Sequence[Part]) -> Identity:
    entry = first[0].identity
    claim = f"{entry.owner} answers {_answers(first)} rather than {_answers(second)}"
    return entry._replace(claim=claim, within=entry)


def _divided(
    whole: Quantity,
    first: Sequence[Part],
    second: Sequence[Part],
    identity: Identity,
    tallies: Tallies,
    numbers: Numbers,
) -> tuple[Quantity, Quantity]:
    """`identity` is that of the share that the first take."""
    seen, others = (sum((tallies[part] for part in side), Fraction(0)) for side in (first, second))
    counts = Counts(seen, seen + others, len(first) + len(second), len(first))
    share = uncertain(counts, identity, first[0].share.span, first[0].basis)
    if share.identity in numbers.settings:
        share = numbers.count_as_set(share)
    if whole is ONE:
        return share, complement(share)
    return combine("*", whole, share), combine("*", whole, complement(share))


def _answers(parts: Sequence[Part]) -> str:
    answers = [part.state for part in parts]
    return listing(answers, "or") if len(answers) <= MOST_ANSWERS_NAMED else f"{answers[0]} to {answers[-1]}"
