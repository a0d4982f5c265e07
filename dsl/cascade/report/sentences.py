"""What a ratio means, in the words that the terminal and the report share.

Each sentence on a ratio has the fields {first} and {other} for the two hypotheses. It is always about the evidence,
never about how likely a hypothesis is.
"""

import math
from collections.abc import Collection
from fractions import Fraction

from cascade.decisions.verbal_scales import Strength, bands_of, strength
from cascade.inference.results import Ratio
from cascade.model.case import Case
from cascade.model.declarations import VerbalScale
from cascade.report.document import Text
from cascade.report.prose import name, quoted, say, series
from cascade.text.figures import digits_for, figure, power_of_ten, ratio_figure
from cascade.text.phrases import counted, listing

_SCALE_PHRASES = {"enfsi": "{band} support for", "clinical": "a {band} shift towards"}

WHY_A_RANGE = (
    "The result is a range, because the uncertain numbers are too many, or too tangled together, to be "
    "integrated to within 0.5%."
)


def changes_sentence(case: Case) -> str:
    """Empty if the case is as its file has it. This one has no fields."""
    version, settings, _ = case.changes
    parts = []
    if version:
        parts.append(f"is taken as its version “{version}” has it")
    if settings:
        parts.append(f"has {listing([' '.join(each.split()) for each in settings])} set from outside")
    return f"This is not the case as its file gives it: it {', and '.join(parts)}." if parts else ""


def moment_sentence(case: Case) -> Text:
    """Empty unless the case stands at a moment."""
    later = len(case.later_evidence)
    hindsight = (
        f" What came later ({counted(later, 'item')}) is hindsight, and plays no part." if later else ""
    )
    return case.stands_at and say(
        "This answers on what was known at {}.{}", quoted(case.stands_at), hindsight
    )


def weighting_sentence(case: Case) -> Text:
    """How a contrast weighs the hypotheses within a side. Empty where no side needs that."""
    if not case.asks or case.asks.weighed_by in ("", "anything"):
        return ""
    if case.asks.weighed_by == "model":
        return "Where a side could come about in several ways, it weighs them as the model does."
    if case.asks.weighed_by == "priors":
        return "Where a side could come about under several hypotheses, it weighs them by their priors."
    weights = [(name(each.identity.claim), " ", figure(each.value)) for each in case.asks.weights if each]
    return say("It takes the relative weights to be {}.", series(weights, 6))


def _sides(turned: Strength) -> tuple[str, str]:
    return ("{first}", "{other}") if turned.favours > 0 else ("{other}", "{first}")


def factor_figure(ratio: Ratio, edges: Collection[Fraction | int] = (1,), digits: int = 2) -> str:
    """With as many more figures as keep it from being rounded onto one of the `edges`, or past one."""
    if ratio.log10 is not None and math.isfinite(ratio.log10) and not ratio.is_range:
        digits = digits_for(ratio.exact or power_of_ten(ratio.log10), digits, edges)
    return ratio_figure(ratio, digits)


def step_figure(log10: float) -> str:
    """The size of one item's factor. Two figures would show 1.05 as 1.1, which is twice the effect."""
    size = abs(log10)
    return "1" if size < 1e-9 else factor_figure(Ratio("", size), digits=3 if size < math.log10(1.15) else 2)


def weight_clause(ratio: Ratio, edges: Collection[Fraction | int] = (1,)) -> str:
    """Follows 'The evidence is'. The `edges` are as for a ratio that is above 1."""
    turned = strength(ratio)
    favoured, disfavoured = _sides(turned)
    if ratio.log10 is None:
        return "impossible both if {first} and if {other}"
    if ratio.is_range:
        low, high = turned.ratio.ends
        if math.isinf(ratio.error):
            return "of a weight that could not be bounded, as between {first} and {other}"
        if _leans_neither_way(turned):
            contrary = factor_figure(strength(low).ratio)
            return (
                f"anywhere from {contrary} times more probable if {disfavoured} to {factor_figure(high)} times more "
                f"probable if {favoured}"
            )
        span = f"between {factor_figure(low)} and {factor_figure(high)}"
        return f"{span} times more probable if {favoured} than if {disfavoured}"
    if not turned.favours:
        return "equally probable if {first} and if {other}"
    if math.isinf(ratio.log10):
        return f"possible if {favoured}, and impossible if {disfavoured}"
    return (
        f"about {factor_figure(turned.ratio, edges)} times more probable if {favoured} than if {disfavoured}"
    )


def _leans_neither_way(turned: Strength) -> bool:
    return turned.ratio.is_range and strength(turned.ratio.ends[0]).favours <= 0


def weight_sentence(ratio: Ratio, edges: Collection[Fraction | int] = (1,)) -> str:
    return f"The evidence is {weight_clause(ratio, edges)}."


def support_sentence(ratio: Ratio, scale: VerbalScale) -> str:
    """Empty where there is no scale. The words of an author's own scale are the fields {band1} and so on."""
    turned = strength(ratio)
    favoured, disfavoured = _sides(turned)
    if ratio.log10 is None:
        return "Both are ruled out, so the ratio between them is undefined."
    if math.isinf(ratio.log10):
        return f"On these inputs that rules out {disfavoured}, and leaves {favoured} open."
    band = turned.band(scale)
    if band is None:
        return ""
    if _leans_neither_way(turned):
        return "A range that takes in 1 cannot be said to support {first} or {other}."
    if not turned.favours:
        return "A ratio of 1 supports neither {first} nor {other}."
    bands = bands_of(scale)
    edges = (1, *(each.up_to for each in bands if each.up_to))
    if not isinstance(scale, str):
        place = bands.index(band)
        phrase = f"{{band{place}}}" if place else "too little to be given words"
        phrase += " on the scale of this report, and favours"
    elif band.has_its_edge:
        phrase = _SCALE_PHRASES[scale].format(band=band.name)
    else:
        phrase = f"below {band.up_to}, which on this scale is too little to count as support for"
    if ratio.is_range:
        weaker = factor_figure(turned.ratio.ends[0], edges)
        return f"Its weaker end, {weaker}, is {phrase} {favoured} rather than {disfavoured}."
    return (
        f"A factor of {factor_figure(turned.ratio, edges)} is {phrase} {favoured} rather than {disfavoured}."
    )


def ratio_span(low: float, high: float, edges: Collection[Fraction | int] = (1,), digits: int = 2) -> str:
    ends = (factor_figure(Ratio("", each), edges, digits) for each in (low, high))
    return " to ".join(ends).replace("infinite", "infinity")
