"""The versions side by side, and which disagreement accounts for how much of each gap."""

from collections.abc import Iterator

from cascade.audit.leave_one_out import VISIBLE, change
from cascade.audit.shapley import MOST_EXACT
from cascade.audit.versions import Disagreement, VersionResult
from cascade.decisions.standards import is_met
from cascade.inference.results import Pair
from cascade.report.case.composer import Composer
from cascade.report.document import Block, Column, Heading, Paragraph, Text
from cascade.report.numbering import numeric
from cascade.report.prose import about, joined, name, quoted, say, words
from cascade.text.figures import figure, float_figure, log_figure, ratio_figure


def opinion(composer: Composer) -> Iterator[Block]:
    case, opinions, final = composer.case, composer.audit.versions, composer.evaluation.final
    if not opinions:
        return

    def standards(met: tuple[bool, ...]) -> Text:
        if not met:
            return ""
        names = [quoted(each.text) for each, holds in zip(case.standards, met, strict=True) if holds]
        return joined(names, ", ") if names else "none"

    rows: list[list[Text]] = [
        [
            "This report",
            "",
            *composer.beliefs.cells(final),
            standards(tuple(is_met(each, final) for each in case.standards)),
        ]
    ]
    rows += [
        [
            name(each.version.name),
            words(each.version.description),
            *composer.beliefs.cells(each.belief),
            standards(each.standards_met),
        ]
        for each in opinions
    ]
    columns = [Column("Version"), Column("Description"), *composer.beliefs.columns, Column("Standards met")]
    yield from composer.table("The same case as each party sees it", columns, rows)
    for each in opinions:
        if each.disagreements:
            yield Heading(say("Where {} differs", name(each.version.name)))
            for pair in _pairs_moved(composer, each):
                yield from _gap(composer, each, pair)


def _pairs_moved(composer: Composer, view: VersionResult) -> list[Pair]:
    """Those of the opinion, and any other that it moves."""
    final = composer.evaluation.final
    return [
        pair
        for pair in composer.pairs
        if pair in composer.headline_pairs
        or change(final.between(pair), view.belief.between(pair)) >= VISIBLE
    ]


def _gap(composer: Composer, view: VersionResult, pair: Pair) -> Iterator[Block]:
    ours, theirs = (ratio_figure(each.between(pair)) for each in (composer.evaluation.final, view.belief))
    parts = [part for each in view.disagreements if (part := each.part_for(pair)) is not None]
    against = (
        about("The ratio for {first} against {other}", composer.case, pair),
        f" goes from {ours} to {theirs}. ",
    )
    if not parts:
        yield Paragraph(
            (
                against,
                "The gap cannot be split, because some mixture of the two is invalid or has no finite ratio.",
            )
        )
    else:
        method = "Each effect is averaged over every order in which the points could be conceded"
        if len(parts) > MOST_EXACT:
            error = float_figure(view.error, 1)
            method = (
                f"Each effect is averaged over sampled orders (standard error at most {error} in log₁₀ Λ)"
            )
        yield Paragraph(
            (against, f"{method}, so the factors multiply to the whole gap.") if len(parts) > 1 else against
        )
    ranked = sorted(view.disagreements, key=lambda each: -round(abs(each.part_for(pair) or 0), 9))
    columns = [
        Column("Disagreement"),
        numeric("Here"),
        numeric("In this version"),
        Column("Its basis"),
        numeric("Factor on the ratio"),
        numeric("Share of the gap"),
    ]
    caption = say("What accounts for the gap to {}", name(view.version.name))
    # Parts that pull opposite ways have no shares: they could be 4,489% and −4,389%.
    gap = sum(parts) if all(each > -1e-9 for each in parts) or all(each < 1e-9 for each in parts) else 0
    yield from composer.table(caption, columns, [_row(each, each.part_for(pair), gap) for each in ranked])


def _row(disagreement: Disagreement, part: float | None, gap: float) -> list[Text]:
    kind, label, numbers, _ = disagreement
    values: tuple[Text, ...]
    if numbers:
        ours, theirs = numbers
        values = figure(ours.value), figure(theirs.value), words(theirs.basis)
    elif kind == "exclude":
        values = "counted", "excluded", ""
    else:
        values = "not counted", "added", ""
    share = "" if part is None or abs(gap) < 1e-9 else f"{round(100 * part / gap)}%"
    return [name(label), *values, "" if part is None else log_figure(part), share]
