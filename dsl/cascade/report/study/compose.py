"""A study's results -> the document of its report."""

from collections.abc import Iterator

from cascade.report.document import Block, Bullets, Column, Document, Facts, Heading, Paragraph, Section, Text
from cascade.report.listings import table_digest
from cascade.report.literature import KAPLAN_AND_NEWMAN, LINDQUIST
from cascade.report.notebook import sections_html
from cascade.report.numbering import Numbering, numeric
from cascade.report.prose import name, names, say, sentence, series, words
from cascade.report.study.cells import KIND_TITLES, mean_of, median_of
from cascade.report.study.charts import SERIES, agreement_chart, blocks_chart
from cascade.report.study.feedback import feedback
from cascade.report.study.significance import paired_sentence, tests
from cascade.syntax.naming import one_line
from cascade.tables.study.performance import BLOCK, SURE, ByKind, Study
from cascade.text.figures import mean_percent, percent, percentage_points, two_places
from cascade.text.phrases import counted
from cascade.version import VERSION

TITLE = "Judged likelihoods against direct opinions"


def study_document(study: Study, title: str = "") -> Document:
    responses, numbering = study.responses, Numbering()
    parts = (
        ("Summary", summary),
        ("The posterior on the truth", means),
        ("How fast it rises", speed),
        ("Judged likelihoods against the reference", agreement),
        ("Tests of the difference", tests),
        ("Feedback for each assessor", feedback),
        ("Record", record),
    )
    details: dict[str, Text] = {
        "Table": words(one_line(study.path.name)),
        "Responses": f"{len(responses.steps):,}, on {counted(len(responses.cases.names), 'case')}",
        "Assessors": f"{len(study.assessors):,}"
        + ("" if responses.reference is None else ", and a reference"),
        "Hypotheses": names(responses.truths.names, 12),
        "Priors": priors_used(study),
    }
    if responses.groups:
        details["Groups"] = names(responses.groups)
    remarks = " ".join(responses.remarks)
    return Document(
        kind="Report on a study of judgments",
        title=one_line(title) or TITLE,
        reference=remarks,  # so that the foot of every page carries it
        details=Facts(list(details.items())),
        notice=words(remarks) if remarks else "",
        sections=numbering.sections(
            (write.__name__, title, write(study, numbering)) for title, write in parts
        ),
        program=f"Cascade {VERSION}",
    )


def study_html(study: Study) -> str:
    """For a notebook. The first page's particulars stay, since the priors and the remarks qualify every figure."""
    document = study_document(study)
    opening: list[Block] = (
        [Paragraph(document.notice), document.details] if document.notice else [document.details]
    )
    return sections_html([Section("details", "", document.title, opening), *document.sections])


def priors_used(study: Study) -> Text:
    """For the first page and the terminal."""
    responses = study.responses
    if not responses.are_priors_given:
        return f"assumed equal, at 1/{len(responses.priors)} each, since none were given"
    pairs = zip(responses.truths.names, responses.priors, strict=True)
    return series([(name(each), " ", percent(prior, 4)) for each, prior in pairs], len(responses.priors))


def findings(study: Study) -> list[str]:
    """The main results, for the first page and the terminal."""
    openings = ("With likelihoods put through Bayes’s theorem", "With direct posteriors")
    found = [
        f"{opening}, the mean posterior on the true hypothesis was {mean_percent(each.mean)}. It reached {SURE:.0%} in "
        f"{each.reached:,} of {counted(each.runs, 'run')}."
        for opening, each in zip(openings, study.overall, strict=True)
        if each
    ]
    if study.paired:
        found.append(paired_sentence(study.paired, study.first_steps))
    if all(study.overall) and not study.has_same_cases:
        found.append(
            "Not every case was judged both ways by the same assessor, so the two are not like for like."
        )
    if not study.is_scored.all():
        found.append(
            "Where a case was judged both ways, the means are over the steps that have both responses."
        )
    return found


def summary(study: Study, numbering: Numbering) -> Iterator[Block]:
    yield Paragraph(
        say(
            "There are two ways to weigh a series of data. An assessor may judge **likelihoods**, how probable each "
            "datum is under each hypothesis, and leave Bayes’s theorem to combine them. Or they may state **direct "
            "posteriors**, how probable each hypothesis now is. A run is one assessor’s work on one case in one way."
        )
    )
    yield Bullets(findings(study))
    caption = (
        "The mean posterior on the true hypothesis, in blocks of five steps. "
        "The level line is its mean prior. This follows Figure 3 of Kaplan and Newman (1963)."
    )
    ends = [f"{SERIES[kind]} end at {mean_percent(each[max(each)])}." for kind, each in study.blocks.items()]
    chart = blocks_chart(study.blocks, study.prior_on_truth)
    yield numbering.figure(caption, chart, " ".join(["A line chart by block of steps.", *ends]))


def _conditions(study: Study) -> list[tuple[Text, ByKind]]:
    levels: list[tuple[Text, ByKind]] = [
        ((words(factor), " ", name(level)), each)
        for factor, labels in study.factors.items()
        for (level,), each in study.split_by([labels]).items()
    ]
    return [("All runs", study.overall), *levels]


def _mean_cells(by_kind: ByKind) -> list[Text]:
    through, direct = by_kind
    runs = " and ".join(dict.fromkeys(f"{each.runs:,}" for each in by_kind if each))
    return [
        runs,
        *map(mean_of, by_kind),
        percentage_points(through.mean - direct.mean) if through and direct else "",
    ]


def means(study: Study, numbering: Numbering) -> Iterator[Block]:
    text = "This follows the paper’s Table IV. Each run is averaged over its steps, and then every run counts alike."
    if study.reference:
        text += f" The reference is left out; its own likelihoods give {mean_percent(study.reference.mean)}."
    yield Paragraph(text)
    columns = list(map(numeric, ("Runs of each", *KIND_TITLES, "Difference, in points")))
    rows = [[condition, *_mean_cells(each)] for condition, each in _conditions(study)]
    yield from numbering.table(
        "Mean posterior on the truth, by kind and group", [Column("Group"), *columns], rows
    )
    if len(study.factors) > 1:
        cells = study.split_by(list(study.factors.values()))
        rows = [[*map(name, levels), *_mean_cells(each)] for levels, each in cells.items()]
        headings = [Column(words(factor)) for factor in study.factors]
        yield from numbering.table("The same, for each combination of groups", [*headings, *columns], rows)


def _speed_cells(by_kind: ByKind) -> Iterator[Text]:
    for each in by_kind:
        yield f"{each.reached:,} of {each.runs:,}" if each else ""
        yield median_of(each)


def speed(study: Study, numbering: Numbering) -> Iterator[Block]:
    yield Paragraph(
        f"The paper takes {SURE} as the most that a posterior can usefully reach. A run that never gets there "
        "counts as slower than all that do, so there is a median only if more than half of the runs reach it."
    )
    rows = [[condition, *_speed_cells(by_kind)] for condition, by_kind in _conditions(study)]
    columns = [numeric(heading) for title in KIND_TITLES for heading in (title, "Median steps")]
    caption = f"The runs in which the posterior on the truth reaches {SURE}, and the steps that it takes"
    yield from numbering.table(caption, [Column("Group"), *columns], rows)
    rows = [
        [
            f"{BLOCK * (block - 1) + 1:,} to {BLOCK * block:,}",
            *(mean_percent(each[block]) if block in each else "" for each in study.blocks.values()),
        ]
        for block in sorted(set[int]().union(*study.blocks.values()))
    ]
    columns = [Column("Steps"), *(numeric(SERIES[kind]) for kind in study.blocks)]
    yield from numbering.table(
        "Mean posterior on the truth, over all the responses in each block", columns, rows
    )


def agreement(study: Study, numbering: Numbering) -> Iterator[Block]:
    pairs = study.agreement
    if study.responses.reference is None or not len(pairs.judged):
        yield Paragraph(
            "There is nothing to compare. It needs an assessor who is named “reference”, or chosen with --reference, "
            "and whose likelihoods are for the same cases and steps as the others’."
        )
        return
    reference = words(study.responses.assessors.names[study.responses.reference])
    text = say(
        "Each of {} judged likelihoods is set against the one that “{}” gave for the same datum and hypothesis.",
        f"{len(pairs.judged):,}",
        reference,
    )
    correlation = (
        "" if pairs.correlation is None else f" Their correlation is {two_places(pairs.correlation)}."
    )
    yield Paragraph((text, correlation, " Only the ratios among a datum’s likelihoods affect the posterior."))
    caption = (
        "Judged likelihoods against the reference’s, after the paper’s Figure 4. Close points are merged, and a "
        "larger dot stands for more. On the dashed line the two agree."
    )
    yield numbering.figure(caption, agreement_chart(pairs), f"A scatter plot.{correlation}")


def record(study: Study, numbering: Numbering) -> Iterator[Block]:
    yield Paragraph(
        f"Computed by Cascade {VERSION}. Likelihoods are accumulated from the priors on the first page, taking the "
        "data as independent under each hypothesis, with no upper limit. Direct posteriors are divided by their "
        "sum, which can itself make them look more cautious."
    )
    if study.digest:
        yield table_digest(study.path.name, study.digest)
    if study.warnings:
        yield Heading("Warnings")
        yield Bullets([(f"Row {each.line:,}: ", words(sentence(each.message))) for each in study.warnings])
    yield Heading("References")
    is_latin = bool(study.variance and study.variance.latin_squares)
    yield Bullets([KAPLAN_AND_NEWMAN, LINDQUIST] if is_latin else [KAPLAN_AND_NEWMAN])
