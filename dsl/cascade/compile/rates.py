"""A yes/no source's rates, in any vocabulary -> hit, miss, false alarm and correct rejection rates."""

from collections.abc import Sequence
from itertools import permutations

from cascade.compile.numbers import Numbers
from cascade.diagnostics.messages import fault
from cascade.diagnostics.spans import Span
from cascade.model.declarations import FALSE_ALARM, HIT, MISS, RATE_NAMES, REJECTION
from cascade.model.quantities import Number, Quantity, combine, complement, named
from cascade.model.roles import Identity, Role
from cascade.syntax.tree import Rate

_GIVES = {
    **{word: rate for rate, word in enumerate(RATE_NAMES)},
    "sensitivity": HIT,
    "false positive rate": FALSE_ALARM,
    "specificity": REJECTION,
}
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
_PAIRS = {pair for pair in permutations(_GIVES, 2) if _SETTLES[pair[0]] != _SETTLES[pair[1]]}


def is_complete(rates: Sequence[tuple[Rate, str]]) -> bool:
    return sum(len(_SETTLES[rate.word]) for rate, _ in rates) >= 2


def read_rates(
    rates: Sequence[tuple[Rate, str]], row: Identity, span: Span, numbers: Numbers
) -> tuple[Quantity, ...]:
    """`rates` pairs each rate with its basis; `row` identifies them all, but for their roles."""
    read = numbers.read_all(
        [(rate.value, row._replace(role=ROLES[rate.word]), basis) for rate, basis in rates]
    )
    if tuple([rate.word for rate, _ in rates]) not in _PAIRS:
        _check_pair([rate for rate, _ in rates], row.whose + row.condition.suffix, span)
    given = {rate.word: number for (rate, _), number in zip(rates, read, strict=True)}
    if "positive ratio" in given:
        return _from_ratios(given["positive ratio"], given["negative ratio"], span, numbers)
    four: dict[int, Quantity] = {}
    for word, number in given.items():
        gives = _GIVES.get(word, HIT)
        four[gives], four[gives ^ 1] = number, complement(number)
    if len(four) == 2:
        return four[HIT], four[MISS], four[MISS], four[HIT]
    return four[HIT], four[MISS], four[FALSE_ALARM], four[REJECTION]


def _check_pair(rates: Sequence[Rate], whose: str, span: Span) -> None:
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
        raise fault(span, f"{whose} has no rates", "add them as in: hit rate 0.9, false alarm rate 0.1")
    if len(settled) < 2:
        word = rates[0].word
        if word.endswith("ratio"):
            other = "negative ratio" if "yes" in settled else "positive ratio"
        else:
            other = {"sensitivity": "specificity", "specificity": "sensitivity"}.get(word) or (
                "false alarm rate" if "yes" in settled else "hit rate"
            )
        raise fault(
            rates[0].span,
            f"{whose} has a {word} but no {other}",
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
