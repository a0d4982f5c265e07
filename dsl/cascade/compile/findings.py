"""`finding` statements: judged likelihoods, a laboratory's ratio, measurements and positions."""

from cascade.compile.draft import Draft
from cascade.compile.notation import notation_of, shared_notation
from cascade.diagnostics.messages import already_reported, fault
from cascade.model.declarations import Finding, Notation
from cascade.model.densities import FAMILIES
from cascade.model.quantities import (
    Cell,
    Density,
    Number,
)
from cascade.model.roles import Identity, Role
from cascade.syntax.numerals import read_numeral
from cascade.syntax.tree import DensityCall, Expression, Line, Measured, Numeral, Row, Statement
from cascade.text.phrases import listing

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
    first_row = written[0][0].body
    measurement = next(iter(statement.each(Measured)), None)
    measured = _read_measurement(draft, name.text, *measurement) if measurement else ()

    def read_row(position: int) -> tuple[Cell]:
        (_, _, body), line = written[position]
        row = Identity(Role.LIKELIHOOD, name.text, coverage.condition(position))
        if not isinstance(body, DensityCall | Expression):
            raise fault(
                line.span,
                "a row of a finding needs one number or one distribution",
                "write it as in: given guilty: 0.9, or as in: given ill: normal(mean 8, sd 2)",
            )
        if isinstance(body, DensityCall) != (isinstance(first_row, DensityCall) or bool(measured)):
            raise fault(
                body.span,
                f"'{name.text}' mixes a measurement's distributions with plain numbers",
                "they are on different scales: give every row a distribution, "
                "or every row a number and no 'measured' line",
            )
        if not isinstance(body, DensityCall):
            return (draft.numbers.read(body, row, line.basis),)
        _check_dimensions(
            body,
            FAMILIES[first_row.family].dimensions
            if isinstance(first_row, DensityCall) and not measured
            else len(measured),
        )
        arguments = _read_arguments(draft, body, row, line.basis)
        return (
            Density(
                FAMILIES[body.family], arguments, measured, measurement[0].censoring if measurement else ""
            ),
        )

    rows = coverage.with_cells(draft.read_all(range(len(written)), read_row), [ln.span for _, ln in written])
    is_open = isinstance(first_row, DensityCall) and not measured
    notation = shared_notation(
        _notation(draft, row.body) for row, _ in written if is_open and isinstance(row.body, DensityCall)
    )
    return Finding(
        name.text, description, rows, "".join(statement.prose("unit")), is_open, name.span, notation
    )


def _notation(draft: Draft, distribution: DensityCall) -> Notation:
    """That of its centre. A centre of 0 is the same on either scale, and then the spread tells."""
    given = {name.key: value for name, value in distribution.arguments}
    centre, *_, spread = (given[word] for word in FAMILIES[distribution.family].arguments)
    is_zero = isinstance(centre, Numeral) and not read_numeral(centre).value
    return notation_of(spread if is_zero else centre, draft.numbers.notations)


def _read_measurement(draft: Draft, finding: str, measured: Measured, line: Line) -> tuple[Number, ...]:
    if measured.censoring and len(measured.values) == 2:
        raise fault(
            line.span, f"a position cannot be '{measured.censoring}'", "write it as: measured (21, 64)"
        )
    roles = (
        [_MEASURED[measured.censoring]] if len(measured.values) == 1 else [Role.MEASURED_X, Role.MEASURED_Y]
    )
    return tuple(
        draft.numbers.read(value, Identity(role, finding), line.basis)
        for value, role in zip(measured.values, roles, strict=True)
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


def _read_arguments(draft: Draft, distribution: DensityCall, row: Identity, basis: str) -> tuple[Number, ...]:
    needed = FAMILIES[distribution.family].arguments
    given = {name.key: value for name, value in distribution.arguments}
    if sorted(name.key for name, _ in distribution.arguments) != sorted(needed):
        raise fault(
            distribution.span,
            f"'{distribution.family}' needs {listing(list(needed))}, each once",
            f"write it as in: {distribution.family}({', '.join(f'{word} …' for word in needed)})",
        )
    return tuple(
        draft.numbers.read_all((given[word], row._replace(role=role), basis) for word, role in needed.items())
    )
