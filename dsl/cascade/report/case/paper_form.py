"""One reported event as Schum and Kelly treat it: A and B, Table 1, the bounds, and the tempting shortcuts."""

from collections.abc import Iterator, Mapping
from fractions import Fraction

from cascade.derivation.formulas import Expr, Input, Rated, ReportedEvent, Working
from cascade.derivation.schum_kelly.closed_forms import CONFLICT, TABLE_1
from cascade.derivation.schum_kelly.shortcuts import head_count_misleads, multiplied_log10
from cascade.report.case.composer import Composer
from cascade.report.case.mathematics import DIGITS
from cascade.report.charts.ratio_charts import can_chart_v, v_chart
from cascade.report.document import Block, Bullets, Column, Text
from cascade.report.numbering import numeric
from cascade.report.prose import name, say
from cascade.text.figures import figure, log_figure, ratio_figure

MOST_WITNESSES_IN_BODY = 14
MOST_RATIOS_EXPLAINED = 4
_PRODUCTS = {
    "A_I": r"\prod_{\text{yes}} A_i",
    "B_J": r"\prod_{\text{no}} B_i",
    "R_yes": r"\prod_{\text{yes}} h_i \prod_{\text{no}} (1 - h_i)",
    "R_no": r"\prod_{\text{yes}} f_i \prod_{\text{no}} (1 - f_i)",
}


def rate_symbols(event: ReportedEvent) -> set[Expr]:
    return {symbol for each in event.witnesses for symbol in (each.hit_symbol, each.false_alarm_symbol)}


def tabulated_symbols(working: Working, inputs: Mapping[Expr, Input]) -> set[Expr]:
    """The definitions that need no equation: a weight, a part of a product, a rate given as its complement."""
    if not working.event:
        return set()
    rates, tabulated = rate_symbols(working.event), set()
    for symbol, expression, _, _ in working.definitions:
        if symbol in rates:
            sources = [inputs.get(each) for each in expression.free_symbols]
            if len(sources) == 1 and sources[0] and sources[0].number and not sources[0].number.parameter:
                tabulated.add(symbol)
        elif symbol.name[0] in "ABT" and symbol.name[2:].isdigit():
            tabulated.add(symbol)
    return tabulated


def abridged_product(event: ReportedEvent | None, symbol: Expr) -> str:
    """A product over many witnesses in ∏ notation; nothing for any other step."""
    if event and len(event.witnesses) > MOST_WITNESSES_IN_BODY:
        return _PRODUCTS.get("_".join(symbol.name.split("_")[:2]), "")
    return ""


def witness_table(composer: Composer, event: ReportedEvent, *, in_body: bool) -> list[Block]:
    columns = [
        Column(say("$i$")),
        Column("Report"),
        numeric(say("Hit rate $h_i$")),
        numeric(say("False alarm rate $f_i$")),
        numeric(say("$A_i$")),
        numeric(say("$B_i$")),
    ]
    caption = say(
        "The reports on {}. A yes weighs $A_i = h_i/f_i$ and a no weighs $B_i = (1 - f_i)/(1 - h_i)$",
        name(event.subject),
    )
    rows = list(map(_witness_row, event.witnesses))
    return composer.table(caption, columns, rows, most=MOST_WITNESSES_IN_BODY, in_appendix=not in_body)


def _witness_row(rated: Rated) -> list[Text]:
    says_yes, weight = rated.witness.says_yes, _product_figure(rated.weight)
    rates = figure(rated.hit, DIGITS), figure(rated.false_alarm, DIGITS)
    return [
        rated.hit_symbol.name[2:],
        name(rated.witness.item.label),
        *rates,
        *((weight, "") if says_yes else ("", weight)),
    ]


def _product_figure(product: Fraction | None) -> str:
    return "∞" if product is None else figure(product, DIGITS)


def explain_event(
    composer: Composer, event: ReportedEvent, *, with_chart: bool, is_final: bool
) -> Iterator[Block]:
    if not is_final:  # the bounds and the shortcuts would be set against a ratio that is not the result
        yield Bullets([_table_case(event)])
        return
    yield Bullets([_table_case(event), *_bounds(composer, event), *_shortcuts(event)])
    if with_chart and can_chart_v(event):
        assert event.v is not None
        caption = say(
            r"$\Lambda$ against $v$ for {}, as in the paper’s Figures 1 and 2. Surer reports of yes move $v$ down "
            r"towards 0, and surer reports of no move it up towards $-1$. It cannot lie in the shaded gap.",
            name(event.subject),
        )
        place = f"v = {figure(event.v)} and a ratio of {ratio_figure(event.ratios[0])}"
        description = f"A curve of the ratio against v. This case has {place}."
        yield composer.figure(caption, v_chart(event), description)


def _table_case(event: ReportedEvent) -> Text:
    opening = f"This is case {event.table_case} of the paper’s Table 1: {TABLE_1[event.table_case]}. "
    if event.table_case == CONFLICT:
        yes, no = _product_figure(event.for_product), _product_figure(event.against_product)
        opening += f"Together those who say yes weigh {yes}, and those who say no weigh {no}. "
    if event.v is None:
        return opening, say(
            r"The weights cancel, so $v$ is undefined, equation 3b stands in, and $\Lambda$ is 1."
        )
    if event.form == "perfect":
        wording = "A rate of exactly 0 or 1 puts $v$ at its limit of {}, so the formula does without it."
        return opening, say(wording, figure(event.v))
    if any(each.hit <= each.false_alarm for each in event.witnesses):
        return opening, say(
            "Here $v$ is {}. The table’s ranges do not apply, as they need $h_i > f_i$.", figure(event.v)
        )
    stated = r"$v \geq 0$" if event.v >= 0 else r"$v \leq -1$"
    return opening, say(f"The table’s range is {stated}, and here $v$ is {{}}.", figure(event.v))


def _bounds(composer: Composer, event: ReportedEvent) -> Iterator[Text]:
    if event.is_direct:
        yield say(
            r"These reports are about the hypotheses themselves, so each $p$ is 1 or 0, the weights simply multiply, "
            r"and $\Lambda$ has no bound."
        )
        return
    for other, ratio in enumerate(event.ratios[:MOST_RATIOS_EXPLAINED], 1):
        certain, impossible = event.bounds(other)
        yield say(
            r"{}f {} were certain, the ratio would be {}; if it were certainly false, {}. No number of reports can "
            "take it outside these bounds.",
            ("Against ", name(ratio.against), ": i") if len(event.ratios) > 1 else "I",
            name(event.subject),
            ratio_figure(certain),
            ratio_figure(impossible),
        )


def _shortcuts(event: ReportedEvent) -> Iterator[Text]:
    multiplied, right = log_figure(multiplied_log10(event)), ratio_figure(event.ratios[0])
    if len(event.witnesses) > 1 and not event.is_direct and multiplied != log_figure(event.ratios[0].log10):
        yield (
            f"Multiplying the ratio of each report taken alone would give {multiplied} instead of {right}. That is "
            "wrong, because it counts the same event afresh for every report."
        )
    if head_count_misleads(event):
        yes = sum(each.witness.says_yes for each in event.witnesses)
        side = "yes" if event.if_so > event.if_not else "no"
        if event.if_so == event.if_not:
            side = "neither side"
        yield (
            f"A head count would mislead: it is {yes:,} for yes and {len(event.witnesses) - yes:,} for no, "
            f"but weighed by their rates the reports favour {side}."
        )
