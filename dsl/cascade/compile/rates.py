"""A yes/no source's rates, in any vocabulary -> hit, miss, false alarm and correct rejection rates."""

from collections.abc import Sequence
from itertools import permutations

from cascade.compile.numbers import Numbers
from cascade.diagnostics.messages import CaseError, fault
from cascade.diagnostics.spans import Span
from cascade.model.declarations import FALSE_ALARM, HIT, MISS, RATE_NAMES, REJECTION
from cascade.model.quantities import Number, Quantity, combine, complement, named
from cascade.model.roles import Condition, Identity, Role, whose
from cascade.syntax.tree import Rate

_GIVES = {
    **{word: rate for rate, word in enumerate(RATE_NAMES)},
    "sensitivity": HIT,
    "false positive rate": FALSE_ALARM,
    "specificity": REJECTION,
}
_COMPLEMENT = {HIT: MISS, MISS: HIT, FALSE_ALARM: REJECTION, REJECTION: FALSE_ALARM}
ROLES = {
    "hit rate": Role.HIT_RATE,
    "sensitivity": Role.SENSITIVITY,
    "correct": Role.CORRECT,
    "miss rate": Role.MISS_RATE,
    "false alarm rate": Role.FALSE_ALARM_RATE,
    "false positive rate": Role.FALSE_POSITIVE_RATE,
    "correct rejection rate": Role.CORRECT_REJECTION_RATE,
    "specificity": Role.SPECIFICITY,
    "positive ratio": Role.POSITIVE_RATIO,
    "negative ratio": Role.NEGATIVE_RATIO,
}
_SETTLES = {
    **{word: ("yes" if rate in (HIT, MISS) else "no",) for word, rate in _GIVES.items()},
    "correct": ("yes", "no"),
    "positive ratio": ("yes",),
    "negative ratio": ("no",),
}
_PARTNERS = {
    "sensitivity": "specificity",
    "specificity": "sensitivity",
    "positive ratio": "negative ratio",
    "negative ratio": "positive ratio",
}
_PAIRS = {pair for pair in permutations(_GIVES, 2) if _SETTLES[pair[0]] != _SETTLES[pair[1]]}


def is_complete(rates: Sequence[tuple[Rate, str]]) -> bool:
    return sum(len(_SETTLES[rate.word]) for rate, _ in rates) >= 2


def read_rates(
    rates: Sequence[tuple[Rate, str]],
    source: str,
    stage: str,
    condition: Condition,
    span: Span,
    numbers: Numbers,
) -> tuple[Quantity, ...]:
    """Of one row. `rates` pairs each rate with its basis."""
    words = tuple([rate.word for rate, _ in rates])
    read = numbers.read_all(
        [(rate.value, Identity(ROLES[rate.word], source, condition, stage), basis) for rate, basis in rates]
    )
    if words not in _PAIRS:
        _check_pair([rate for rate, _ in rates], whose(source, stage) + condition.suffix, span)
    if "positive ratio" in words:
        given = dict(zip(words, read, strict=True))
        return _from_ratios(given["positive ratio"], given["negative ratio"], span, numbers)
    if "correct" in words:
        (correct,) = read
        wrong = complement(correct)
        return correct, wrong, wrong, correct
    four: dict[int, Quantity] = {}
    for word, number in zip(words, read, strict=True):
        rate = _GIVES[word]
        four[rate], four[_COMPLEMENT[rate]] = number, complement(number)
    return four[HIT], four[MISS], four[FALSE_ALARM], four[REJECTION]


def no_rates(span: Span, owner: str) -> CaseError:
    return fault(span, f"{owner} has no rates", "add them as in: hit rate 0.9, false alarm rate 0.1")


def _check_pair(rates: Sequence[Rate], owner: str, span: Span) -> None:
    settled: dict[str, Rate] = {}
    for rate in rates:
        first = rates[0]
        clash = next((settled[side] for side in _SETTLES[rate.word] if side in settled), None)
        if clash is None and rate.word.endswith("ratio") != first.word.endswith("ratio"):
            clash = first
        if clash:
            raise fault(
                rate.span,
                f"'{rate.word}' cannot be given together with '{clash.word}'",
                "give one rate for when the claim is true and one for when it is false, as in: "
                "hit rate 0.9, false alarm rate 0.1; or give both ratios",
                (clash.span, f"'{clash.word}' is here"),
            )
        settled.update(dict.fromkeys(_SETTLES[rate.word], rate))
    if not rates:
        raise no_rates(span, owner)
    if len(settled) < 2:
        word = rates[0].word
        other = _PARTNERS.get(word, "false alarm rate" if "yes" in settled else "hit rate")
        raise fault(
            rates[0].span,
            f"{owner} has a {word} but no {other}",
            f"a report's weight depends on both; add '{other} …'",
        )


def _from_ratios(positive: Number, negative: Number, span: Span, numbers: Numbers) -> tuple[Quantity, ...]:
    if (positive.value - 1) * (negative.value - 1) >= 0:
        raise fault(
            span,
            "no pair of rates has these two ratios"
            if positive.value != negative.value
            else "two equal ratios do not tell what the rates are",
            "one ratio must be above 1 and the other below, as in: positive ratio 4, negative ratio 0.25",
        )
    false_alarm = combine("/", complement(negative), combine("-", positive, negative))
    hit = combine("*", positive, false_alarm)
    if hit.is_uncertain:
        larger, smaller = (positive, negative) if positive.value > 1 else (negative, positive)
        gap = named(combine("-", larger, smaller), positive.identity._replace(role=Role.RATIO_GAP), span)
        numbers.ratio_gaps.setdefault((positive.unaliased, negative.unaliased), gap)
    cells: list[Quantity] = []
    for role, formula in ((Role.IMPLIED_HIT_RATE, hit), (Role.IMPLIED_FALSE_ALARM_RATE, false_alarm)):
        cells.append(named(formula, positive.identity._replace(role=role), span))
        cells.append(complement(cells[-1]))
    return tuple(cells)
