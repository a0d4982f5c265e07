"""`finding` statements: judged likelihoods, a laboratory's ratio, measurements, counts and positions."""

from cascade.compile.certain_rows import certainty
from cascade.compile.draft import Draft
from cascade.compile.measured_counts import as_exact_as_may_be, check_count, read_measured_count
from cascade.compile.notation import notation_of, shared_notation
from cascade.diagnostics.messages import already_reported, fault
from cascade.model.count_densities import Binomial, CountFamily, Poisson
from cascade.model.declarations import Finding, Notation
from cascade.model.densities import Circular, Family, LogNormal, Normal
from cascade.model.quantities import ZERO, Cell, Density, Number, named
from cascade.model.roles import Identity, Role
from cascade.syntax.numerals import read_numeral
from cascade.syntax.tree import DensityCall, Expression, Line, Measured, Name, Numeral, Row, Statement
from cascade.text.figures import figure
from cascade.text.phrases import listing

FAMILIES = {family.name: family for family in (Normal(), LogNormal(), Circular(), Poisson(), Binomial())}
_MEASURED = {"": Role.MEASURED, "above": Role.MEASURED_ABOVE, "below": Role.MEASURED_BELOW}


def read_finding(draft: Draft, statement: Statement) -> Finding:
    name, description, _ = statement.declaration
    written = statement.each(Row)
    if statement.damaged:
        raise already_reported()
    if not written:
        raise fault(
            name.span,
            f"'{name.text}' has no rows",
            "say how probable it is under each hypothesis, as in: given guilty: 0.9",
        )
    coverage = draft.coverage(written, name)
    # In a count, `never` is a distribution too, so the first row that is not it tells what kind of finding this is.
    first_row = next((row.body for row, _ in written if certainty(draft.names, row.body) is not ZERO), None)
    family = FAMILIES[first_row.family] if isinstance(first_row, DensityCall) else None
    measurement = next(iter(statement.each(Measured)), None)
    measured, trials = (
        _read_measurement(draft, name.text, family, *measurement) if measurement else ((), None)
    )

    def read_row(position: int) -> tuple[Cell]:
        (_, _, body), line = written[position]
        row = Identity(Role.LIKELIHOOD, name.text, coverage.conditions[position])
        if not isinstance(body, DensityCall | Expression):
            raise fault(
                line.span,
                "a row of a finding needs one number or one distribution",
                "write it as in: given guilty: 0.9, or as in: given ill: normal(mean 8, sd 2)",
            )
        if (
            isinstance(family, CountFamily)
            and isinstance(body, Name)
            and certainty(draft.names, body) is ZERO
        ):
            body = _count_of_0(body, has_total=trials is not None)
        if isinstance(body, DensityCall) != bool(family or measured):
            hint = "give every row a distribution, or every row a number and no 'measured' line"
            if isinstance(family, CountFamily):
                hint = "give every row a distribution, or 'never' where the count can only be 0"
            raise fault(
                body.span,
                f"'{name.text}' mixes a measurement's distributions with plain numbers",
                f"they are on different scales: {hint}",
            )
        if not isinstance(body, DensityCall):
            return (certainty(draft.names, body) or draft.numbers.read(body, row, line.basis),)
        _check_dimensions(body, family.dimensions if family and not measured else len(measured))
        _check_same_kind(body, family)
        arguments = _read_arguments(draft, body, row, line.basis, trials)
        density = Density(
            FAMILIES[body.family], arguments, measured, measurement[0].censoring if measurement else ""
        )
        return (density,)

    rows = coverage.with_cells(
        draft.read_all(range(len(written)), read_row), [line.span for _, line in written]
    )
    is_open = isinstance(first_row, DensityCall) and not measured
    notation = shared_notation(
        _notation(draft, row.body) for row, _ in written if is_open and isinstance(row.body, DensityCall)
    )
    unit, distributions = "".join(statement.prose("unit")), rows if family else None
    if trials:
        rows = as_exact_as_may_be(rows)
    reading = _reading(measurement[0], measured, trials, unit) if measurement else ""
    return Finding(name.text, description, rows, unit, is_open, name.span, notation, distributions, reading)


def _count_of_0(never: Name, *, has_total: bool) -> DensityCall:
    family, argument = ("binomial", "rate") if has_total else ("poisson", "mean")
    return DensityCall(family, ((Name(argument, argument, never.span), never),), never.span)


def _reading(line: Measured, measured: tuple[Number, ...], trials: Number | None, unit: str) -> str:
    """A value that a formula gives is worked out."""
    values = [
        " ".join(each.span.text.split()) if each.is_input else figure(each.value, 6) for each in measured
    ]
    text = values[0] if len(values) == 1 else f"({', '.join(values)})"
    parts = (
        line.censoring,
        text,
        f"of {figure(trials.value, 8)}" if trials else "",
        "" if text.endswith(unit) else unit,
    )
    return " ".join(filter(None, parts))


def _notation(draft: Draft, distribution: DensityCall) -> Notation:
    """That of its centre. A centre of 0 is the same on either scale, and then the spread tells."""
    if isinstance(FAMILIES[distribution.family], CountFamily):
        return Notation.PLAIN
    given = {name.key: value for name, value in distribution.arguments}
    centre, *_, spread = (given[word] for word in FAMILIES[distribution.family].arguments)
    is_zero = isinstance(centre, Numeral) and not read_numeral(centre).value
    return notation_of(spread if is_zero else centre, draft.numbers.notations)


def _read_measurement(
    draft: Draft, finding: str, family: Family | None, measured: Measured, line: Line
) -> tuple[tuple[Number, ...], Number | None]:
    """Also the trials, of a count that gives them."""
    if len(measured.values) == 2:
        if measured.censoring:
            raise fault(
                line.span, f"a position cannot be '{measured.censoring}'", "write it as: measured (21, 64)"
            )
        axes = zip(measured.values, (Role.MEASURED_X, Role.MEASURED_Y), strict=True)
        return tuple(
            draft.numbers.read(value, Identity(role, finding), line.basis) for value, role in axes
        ), None
    (value,), identity = measured.values, Identity(_MEASURED[measured.censoring], finding)
    if isinstance(family, CountFamily):
        count, trials = read_measured_count(draft, value, identity, line)
        return (count,), trials
    return (draft.numbers.read(value, identity, line.basis),), None


def _check_same_kind(distribution: DensityCall, first: Family | None) -> None:
    if first and isinstance(FAMILIES[distribution.family], CountFamily) != isinstance(first, CountFamily):
        raise fault(
            distribution.span,
            f"'{distribution.family}' and '{first.name}' cannot share a finding, since only one is for a count",
            "a probability and a density are on different scales: use poisson or binomial in every row, or in none",
        )


def _check_dimensions(distribution: DensityCall, dimensions: int) -> None:
    if dimensions != FAMILIES[distribution.family].dimensions:
        is_position = dimensions == 2
        raise fault(
            distribution.span,
            f"'{distribution.family}' is for {'one measured number' if is_position else 'a position'}, "
            f"but this finding is {'a position' if is_position else 'one measured number'}",
            "a position is written with a comma and a space, as in 'measured (21, 64)', and takes 'circular'",
        )


def _read_arguments(
    draft: Draft, distribution: DensityCall, row: Identity, basis: str, trials: Number | None
) -> tuple[Number, ...]:
    """`trials` are those of the `measured` line."""
    family, needed = distribution.family, dict(FAMILIES[distribution.family].arguments)
    if trials and not needed.pop("trials", None):
        hint = "use binomial(rate …), or give the count alone"
        raise fault(distribution.span, f"'{family}' is for a count that has no total", hint)
    given = {name.key: value for name, value in distribution.arguments}
    if sorted(name.key for name, _ in distribution.arguments) != sorted(needed):
        hint = f"write it as in: {family}({', '.join(f'{word} …' for word in needed)})"
        if "trials" in needed:
            hint += "; or give the total with the count, as in: measured 12 of 50"
        raise fault(distribution.span, f"'{family}' needs {listing(list(needed))}, each once", hint)
    numbers = draft.read_all(
        needed, lambda word: _read_argument(draft, given[word], row._replace(role=needed[word]), basis)
    )
    if "trials" in needed:
        check_count(draft, numbers[-1])
    return (*numbers, trials) if trials else tuple(numbers)


def _read_argument(draft: Draft, written: Expression, identity: Identity, basis: str) -> Number:
    """A count's `never` or `always` is a definition, so it is not among the case's numbers."""
    certain = certainty(draft.names, written)
    if certain and (identity.role is Role.RATE or (identity.role is Role.MEAN_COUNT and certain is ZERO)):
        return named(certain, identity, written.span)
    return draft.numbers.read(written, identity, basis)
