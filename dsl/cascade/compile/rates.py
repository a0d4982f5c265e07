"""A yes/no source's rates, in any vocabulary -> hit, miss, false alarm and correct rejection rates."""

from collections.abc import Sequence
from itertools import permutations

from cascade.compile.numbers import Numbers
from cascade.diagnostics.messages import fault
from cascade.diagnostics.spans import Span
from cascade.model.case import FALSE_ALARM, HIT, MISS, RATE_NAMES, REJECTION
from cascade.model.quantities import Domain, Number, Quantity, Role, combine, complement
from cascade.syntax.tree import Rate

_GIVES = {
    **{word: rate for rate, word in enumerate(RATE_NAMES)},
    "sensitivity": HIT,
    "false positive rate": FALSE_ALARM,
    "specificity": REJECTION,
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
    rates: Sequence[tuple[Rate, str]], whose: str, span: Span, numbers: Numbers
) -> tuple[Quantity, ...]:
    """`rates` pairs each rate with its basis; `whose` is as in 'alice given dark'."""
    read = numbers.read_all([(rate.value, role_of(rate.word, whose), basis) for rate, basis in rates])
    if tuple([rate.word for rate, _ in rates]) not in _PAIRS:
        _check_pair([rate for rate, _ in rates], whose, span)
    given = {rate.word: number for (rate, _), number in zip(rates, read, strict=True)}
    if "positive ratio" in given:
        return _from_ratios(given["positive ratio"], given["negative ratio"], whose, span)
    four: dict[int, Quantity] = {}
    for word, number in given.items():
        gives = _GIVES.get(word, HIT)
        four[gives], four[gives ^ 1] = number, complement(number)
    if len(four) == 2:
        return four[HIT], four[MISS], four[MISS], four[HIT]
    return four[HIT], four[MISS], four[FALSE_ALARM], four[REJECTION]


def role_of(word: str, whose: str) -> Role:
    if word.endswith("ratio"):
        return Role(f"the {word} of {whose}", "r", Domain.NOT_NEGATIVE)
    name = "rate of correct answers" if word == "correct" else word
    return Role(f"the {name} of {whose}", "hmfc"[_GIVES.get(word, HIT)], Domain.PROBABILITY)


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


def _from_ratios(positive: Number, negative: Number, whose: str, span: Span) -> tuple[Quantity, ...]:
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
    cells: list[Quantity] = []
    for rate, formula in ((HIT, hit), (FALSE_ALARM, false_alarm)):
        role = Role(f"the {RATE_NAMES[rate]} of {whose}", "hmfc"[rate], Domain.PROBABILITY)
        cells.append(Number(formula.value, role, span, "", formula=formula))
        cells.append(complement(cells[-1]))
    return tuple(cells)
