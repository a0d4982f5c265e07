"""The formula, its legend and the numbers put in: enough to redo every figure by hand."""

from collections.abc import Iterator, Sequence

import sympy

from cascade.derivation.formulas import Averaging, Definition, Input, Working, needed_for
from cascade.inference.evaluation import WHY_INEXACT
from cascade.inference.results import fraction_text
from cascade.report.case import mathematics
from cascade.report.case.averaging import distributions, method_of_moments, quadrature, unknown_names
from cascade.report.case.composer import Composer
from cascade.report.case.paper_form import (
    abridged_product,
    explain_event,
    rate_symbols,
    tabulated_symbols,
    witness_table,
)
from cascade.report.document import Block, Column, Equation, Heading, Mark, Paragraph
from cascade.report.numbering import numeric
from cascade.report.prose import name, names, say, sentence, words
from cascade.text.figures import figure, float_figure, log_figure
from cascade.text.phrases import counted, listing

MOST_STRANDS_IN_BODY = 4
MOST_STEPS_IN_BODY = 24
MOST_STEPS = 400
MOST_SYMBOLS = 150
MOST_RATIOS_ALL_WORKED = 4
LONGEST_FRACTION_IN_WORDS = 400


def derivation(composer: Composer) -> Iterator[Block]:
    case, derived = composer.case, composer.derivation
    if not case.evidence:
        return
    yield from _likelihoods(composer)
    if derived.why_no_formula:
        yield Paragraph(
            f"No formula is given, because {derived.why_no_formula}. The result does not depend on one."
        )
        yield from _exact_results(composer)
        return
    if case.asks and case.asks.weighed_by == "anything":
        yield Paragraph(
            "The hypotheses are given equal weights here only to write the formula. The weights cancel."
        )
    workings = _Workings(composer)
    if len(workings.shown) < len(derived.ratios):
        against = names(case.hypotheses[each + 1].name for each in workings.shown)
        wording = (
            "The ratios against {} are worked out here. The others go the same way, and {} gives them all."
        )
        yield Paragraph(say(wording, against, name("cascade derive")))
    if derived.averaging:
        yield Heading("For given rates")
        yield Paragraph(
            say(
                r"The true value of {} is not known. This first part takes every number as given, "
                "at its mean, which is "
                r"what the paper’s formulas are for. "
                r"Its ratio, $\Lambda_0$, is not the result: the next part gives that.",
                unknown_names(derived.averaging),
            )
        )
    if len(derived.workings) > 1:
        yield from workings.product()
    budget = MOST_STEPS
    for position, working in enumerate(workings.each):
        steps = workings.steps(working)
        title = [] if len(derived.workings) == 1 else [workings.heading(working)]
        symbols = 0 if working.event else len(workings.unexplained([*steps, *working.ratios]))
        if len(steps) > budget or symbols > MOST_SYMBOLS:
            yield from title
            yield Paragraph(
                say(
                    "This part takes {}{}. The command {} lists them all.",
                    counted(len(steps), "step"),
                    f", with {symbols:,} inputs" if symbols > MOST_SYMBOLS else "",
                    name("cascade derive"),
                )
            )
        elif position < MOST_STRANDS_IN_BODY and len(steps) <= MOST_STEPS_IN_BODY:
            yield from (*title, *workings.blocks(working, steps, in_body=True))
        else:
            composer.appendix += [workings.heading(working), *workings.blocks(working, steps, in_body=False)]
        if len(steps) <= budget:
            budget -= len(steps)
    if workings.in_appendix:
        yield Paragraph(f"The appendix has the working for {workings.in_appendix}.", is_aside=True)
    if derived.averaging:
        yield from workings.averaged(derived.averaging)
    yield from _exact_results(composer)


def _likelihoods(composer: Composer) -> Iterator[Block]:
    case, evaluation = composer.case, composer.evaluation
    known = ", K" if case.known else ""
    yield Paragraph(
        say(
            r"The adjusted likelihood ratio $\Lambda$ compares how probable all the evidence $E$ is "
            r"under two hypotheses"
            + (", with the background $K$ taken as known." if case.known else ".")
            + " Figures are shown rounded; nothing is rounded in the calculation."
        )
    )
    left, other = (r"\Lambda", "2") if len(case.hypotheses) == 2 else (r"\Lambda_{k}", "k")
    yield Equation([rf"{left} = \frac{{P(E \mid H_{{1}}{known})}}{{P(E \mid H_{{{other}}}{known})}}"])
    rows = [
        [Mark("math", f"H_{{{number}}}"), name(hypothesis.name), log_figure(log10, mathematics.DIGITS)]
        for number, (hypothesis, log10) in enumerate(
            zip(case.hypotheses, evaluation.log10_likelihoods, strict=True), 1
        )
    ]
    columns = [Column("Symbol"), Column("Hypothesis"), numeric(Mark("math", rf"P(E \mid H{known})"))]
    caption = "The probability of the evidence under each hypothesis"
    if any(item.kind == "finding" for item in case.evidence):
        caption += ", on the findings’ own scale"
    yield from composer.table(caption, columns, rows)


def _exact_results(composer: Composer) -> Iterator[Block]:
    evaluation = composer.evaluation
    if evaluation.why_inexact:
        yield Paragraph(f"The result has no exact fraction, because {WHY_INEXACT[evaluation.why_inexact]}.")
    if error := max(ratio.error for ratio in evaluation.ratios):
        yield Paragraph(
            say(
                r"Comparing rules puts the error of the integration at no more than {} in $\log_{10} \Lambda$.",
                float_figure(max(error, 1e-6), 2),
            )
        )
    for ratio in evaluation.ratios:
        exact = fraction_text(ratio.exact)
        if (
            ratio.exact is None
            or max(ratio.exact.numerator, ratio.exact.denominator) < 10**mathematics.LONGEST_FRACTION
        ):
            continue
        if exact and len(exact) <= LONGEST_FRACTION_IN_WORDS:
            yield Paragraph(
                say(r"Against {}, $\Lambda$ is exactly {}.", name(ratio.against), words(exact)), is_aside=True
            )
        else:
            wording = (
                r"Against {}, the exact fraction is too long to print. To twelve figures, $\Lambda$ is {}."
            )
            yield Paragraph(say(wording, name(ratio.against), figure(ratio.exact, 12)), is_aside=True)


def _only(working: Working, places: Sequence[int]) -> Working:
    """With some of its ratios, and the steps that they need."""
    if len(places) == len(working.ratios):
        return working
    ratios = tuple(working.ratios[each] for each in places)
    steps = needed_for([each.expression for each in ratios], working.definitions)
    return working._replace(definitions=tuple(steps), ratios=ratios)


class _Workings:
    def __init__(self, composer: Composer) -> None:
        self._composer = composer
        self._derived = composer.derivation
        self._inputs = {each.symbol: each for each in self._derived.symbols}
        self._places = {symbol: place for place, symbol in enumerate(self._inputs)}
        self._values = self._derived.values
        self._explained: set[sympy.Symbol] = set()
        self._unshared = {each.tag for each in self._derived.unshared}
        self._moved: list[str] = []
        self.shown = list(range(len(self._derived.evaluation.ratios)))
        if len(self.shown) > MOST_RATIOS_ALL_WORKED and not self._derived.averaging:
            self.shown = sorted({each - 1 for pair in composer.headline_pairs for each in pair if each})
        self.each = [_only(working, self.shown) for working in self._derived.workings]

    @property
    def in_appendix(self) -> str:
        if self._moved == [""]:
            return "this result"
        return listing([f"part ({tag})" for tag in self._moved], most=4)

    def heading(self, working: Working) -> Heading:
        tag = f"({working.tag}) " if working.tag else "The working: "
        if working.event:
            return Heading((tag, "The reports on ", name(working.event.subject)))
        return Heading((tag, names(working.labels, 3)))

    def product(self) -> Iterator[Block]:
        given = " and for given rates" if self._derived.averaging else ""
        yield Paragraph(
            f"The evidence falls into parts that are independent under each hypothesis{given}, "
            "so their ratios multiply."
        )
        stem = "Lambda_0" if self._derived.averaging else "Lambda"
        ratios = self._derived.evaluation.ratios
        for index in self.shown:
            symbol = sympy.Symbol(stem if len(ratios) == 1 else f"{stem}_{index + 2}")
            formula = sympy.Mul(
                *(working.ratios[index].symbol for working in self._derived.workings), evaluate=False
            )
            total = Definition(symbol, formula, formula.xreplace(self._values).doit(), "")
            pieces = mathematics.worked(total, self._values, with_fraction=True)
            yield Equation(
                pieces,
                say(
                    "All the evidence{}, against {}.",
                    " for given rates" if given else "",
                    name(ratios[index].against),
                ),
            )

    def steps(self, working: Working) -> list[Definition]:
        """The definitions that the table of witnesses does not already give."""
        tabulated = tabulated_symbols(working, self._inputs)
        return [each for each in working.definitions if each.symbol not in tabulated]

    def blocks(self, working: Working, steps: Sequence[Definition], *, in_body: bool) -> Iterator[Block]:
        composer, values = self._composer, self._values
        if not in_body:
            self._moved.append(working.tag)
        if working.event:
            yield from witness_table(composer, working.event, in_body=in_body)
            self._explained |= rate_symbols(working.event)
        yield from self._legend([*steps, *working.ratios], in_body=in_body)
        for step in steps:
            pieces = mathematics.worked(step, values, abridged=abridged_product(working.event, step.symbol))
            yield Equation(pieces, words(sentence(step.meaning)))
        for ratio in working.ratios:
            yield Equation(
                mathematics.worked(ratio, values, with_fraction=True), words(sentence(ratio.meaning))
            )
        if working.event:
            yield from explain_event(
                composer, working.event, with_chart=in_body, is_final=working.tag in self._unshared
            )

    def unexplained(self, steps: Sequence[Definition]) -> list[Input]:
        used = {symbol for each in steps for symbol in each.expression.free_symbols} - self._explained
        return [
            self._inputs[each] for each in sorted(used & self._inputs.keys(), key=self._places.__getitem__)
        ]

    def _legend(self, steps: Sequence[Definition], *, in_body: bool) -> Iterator[Block]:
        legend = self.unexplained(steps)
        self._explained |= {each.symbol for each in legend}
        if legend:
            columns = [Column("Symbol"), Column("Meaning"), numeric("Value")]
            rows = [
                [
                    Mark("math", mathematics.symbol_latex(each.symbol)),
                    words(sentence(each.meaning)[:-1]),
                    _value_of(each),
                ]
                for each in legend
            ]
            yield from self._composer.table("Symbols", columns, rows, in_appendix=not in_body)

    def averaged(self, averaging: Averaging) -> Iterator[Block]:
        composer, steps = self._composer, averaging.definitions
        yield Heading("With the uncertain numbers integrated out")
        yield Paragraph(
            "The likelihood under each hypothesis is now averaged over what these numbers could be, "
            "and only then are the two divided."
        )
        yield from distributions(composer.case, averaging)
        if averaging.rules:
            yield from quadrature(composer, averaging)
        else:
            yield method_of_moments()
        if len(steps) > MOST_STEPS:
            yield Paragraph(
                say(
                    "This takes {} steps. The command {} lists them all.",
                    f"{len(steps):,}",
                    name("cascade derive"),
                )
            )
        else:
            in_body = len(steps) <= MOST_STEPS_IN_BODY
            blocks = [*self._legend(steps, in_body=in_body)]
            blocks += [
                Equation(mathematics.worked(step, self._values), words(sentence(step.meaning)))
                for step in steps
            ]
            if in_body:
                yield from blocks
            else:
                yield Paragraph("The appendix has the steps.", is_aside=True)
                composer.appendix += [Heading("With the uncertain numbers integrated out"), *blocks]
        ratios = self._derived.evaluation.ratios
        for number, (ratio, formula) in enumerate(zip(ratios, self._derived.ratios, strict=True), 2):
            symbol = sympy.Symbol("Lambda" if len(ratios) == 1 else f"Lambda_{number}")
            total = Definition(symbol, formula, sympy.S(formula).xreplace(self._values).doit(), "")
            meaning = "The middle of the range, against {}." if ratio.is_range else "The result, against {}."
            yield Equation(
                mathematics.worked(total, self._values, with_fraction=True), say(meaning, name(ratio.against))
            )


def _value_of(symbol: Input) -> str:
    """A short moment is given as a fraction too, since it is not a number that the file writes."""
    fraction = fraction_text(symbol.value) if symbol.moment_of else None
    is_short = fraction and len(fraction) <= mathematics.LONGEST_FRACTION
    return f"{fraction} ≈ {figure(symbol.value, 6)}" if is_short else figure(symbol.value, 6)
