"""`source` and `profile` statements, with their stages."""

from fractions import Fraction
from typing import NamedTuple

from cascade.compile.draft import Draft
from cascade.compile.names import distinct
from cascade.compile.profiles import check_likeness, find_profile, liked_by, only_like
from cascade.compile.rates import is_complete, no_rates, read_rates
from cascade.compile.scales import answers_of, read_scale
from cascade.diagnostics.messages import CaseError, already_reported, fault
from cascade.diagnostics.spans import SourceFile, Span
from cascade.model.declarations import FALSE_ALARM, HIT, Clause, Clauses, Source, Stage
from cascade.model.quantities import Cell, Number, Quantity
from cascade.model.roles import whose
from cascade.syntax import tree
from cascade.syntax.spelling import name_key
from cascade.syntax.tree import Line, Name, Rate, Rates, Row, Statement
from cascade.text.figures import in_decimal
from cascade.text.phrases import listing


class _StageLines(NamedTuple):
    stage: tree.Stage | None
    rows: list[tuple[Row, Line]]
    likes: list[tree.Like]


class Sources:
    """Reads sources, and each profile once: all who are like it then hold the very same numbers."""

    def __init__(self, draft: Draft) -> None:
        self._draft = draft
        self._profiles: dict[str, Source | None] = {}  # None for one that is faulty
        self._waiting: list[Name] = []

    def read(self, statement: Statement) -> Source:
        name, variables = statement.declaration.name, self._draft.variables
        if statement.damaged or name.key in variables.unreadable_sources:
            raise already_reported()
        source = self._read(statement)
        if source.scale:
            self._draft.set_table(variables.scales[name.key], source.scale)
        if records := statement.prose("independence rejected in"):
            return source._replace(independence_rejected_in=tuple(" ".join(each.split()) for each in records))
        return source

    def profiles(self, main: SourceFile) -> list[Source]:
        """Those in use, and those of the main file. A library's others may name events that this case lacks."""
        declared = [each.declaration.name for each in self._draft.names.statements["profile"]]
        unused = {name.key for name in declared} - self._draft.names.used
        self._draft.read_each((name for name in declared if name.span.file is main), self._profile)
        self._draft.names.used -= unused
        return [profile for name in declared if (profile := self._profiles.get(name.key))]

    def _profile(self, name: Name) -> Source:
        statement = find_profile(self._draft.names, name)
        check_likeness(self._waiting, name)
        if name.key not in self._profiles:
            self._profiles[name.key] = None
            self._waiting.append(name)
            try:
                self._profiles[name.key] = self._read(statement)
            finally:
                self._waiting.pop()
        if (profile := self._profiles[name.key]) is None:
            raise already_reported()
        return profile

    def _read(self, statement: Statement) -> Source:
        name, description, _ = statement.declaration
        like = liked_by(statement)
        if not like and (answers := answers_of(self._draft, statement)):
            scale = read_scale(self._draft, statement, answers)
            return Source(name.text, description, name.span, answers=answers, scale=scale)
        unstaged, *staged = _by_stage(statement)
        if unstaged.rows and (like or staged):
            raise _stray_rates(name, like, unstaged.rows[0][1])
        if not (like or staged):
            return Source(name.text, description, name.span, (self._stage(name, unstaged),))
        distinct([each.stage.name for each in staged if each.stage], "stage")
        if like:
            return self._like(name, description, self._profile(like), staged)
        stages = self._draft.read_all(staged, lambda each: self._stage(name, each))
        return Source(name.text, description, name.span, tuple(stages))

    def _like(self, name: Name, description: str, profile: Source, restated: list[_StageLines]) -> Source:
        stages = {
            name_key(each.name): each._replace(profile=each.profile or profile.name)
            for each in profile.stages
        }
        for lines in restated:
            assert lines.stage
            stage = lines.stage.name
            if stage.key not in stages:
                names = listing([each.name for each in profile.stages if each.name], most=8)
                hint = (
                    f"its stages are {names}"
                    if names
                    else f"write it as in: stage observation like {profile.name}"
                )
                raise fault(
                    stage.span, f"the profile '{profile.name}' has no stage '{stage.text}' to restate", hint
                )
            stages[stage.key] = self._stage(name, lines)
        return Source(
            name.text,
            description,
            name.span,
            tuple(stages.values()),
            profile.answers,
            profile.scale,
            like=profile.name,
        )

    def _stage(self, source: Name, lines: _StageLines) -> Stage:
        stage = lines.stage
        if not (stage and (like := only_like(lines.likes))):
            return _read_stage(self._draft, source, stage, lines.rows)
        if lines.rows:
            raise _stray_rates(stage.name, like, lines.rows[0][1])
        profile = self._profile(like)
        if len(profile.stages) != 1:
            message = f"one stage cannot be like '{like.text}', which has {'stages' if profile.stages else 'a scale'}"
            raise fault(
                like.span, message, f"make the whole source like it: source {source.text} like {like.text}"
            )
        (only,) = profile.stages
        return only._replace(
            name=stage.name.text, description=stage.description, profile=only.profile or profile.name
        )


def _by_stage(statement: Statement) -> list[_StageLines]:
    """The first has the lines above any stage."""
    groups = [_StageLines(None, [], [])]
    for line in statement.details:
        if isinstance(line.content, tree.Stage):
            like = line.content.like
            groups.append(_StageLines(line.content, [], [like] if like else []))
        elif isinstance(line.content, Row):
            groups[-1].rows.append((line.content, line))
        elif isinstance(line.content, tree.Like):
            groups[-1].likes.append(line.content)
    return groups


def _stray_rates(owner: Name, like: Name | None, line: Line) -> CaseError:
    if like:
        return fault(
            line.span,
            f"'{owner.text}' is like '{like.text}', so it has no rates of its own",
            "remove one or the other; to share just one rate, make that a parameter",
        )
    message = f"'{owner.text}' has stages, and these rates belong to none of them"
    return fault(line.span, message, "put a 'stage' line above them")


def _read_stage(draft: Draft, source: Name, stage: tree.Stage | None, lines: list[tuple[Row, Line]]) -> Stage:
    owner = stage.name if stage else source
    name, description = (stage.name.text, stage.description) if stage else ("", "")
    written, rates = _join_lines(lines)
    if not written:
        raise no_rates(owner.span, whose(source.text, name))
    coverage = draft.coverage(written, owner)
    spans = [line.span for _, line in written]

    def read_row(row: int) -> tuple[Quantity, ...]:
        return read_rates(rates[row], source.text, name, coverage.conditions[row], spans[row], draft.numbers)

    cells = draft.read_all(range(len(written)), read_row)
    rows = coverage.with_cells(cells, spans)
    if any(row[HIT].value <= row[FALSE_ALARM].value for row in cells):
        _warn_of_odd_rates(draft, whose(source.text, name), rows)
    either_way = [rate.span for row in rates for rate, _ in row if rate.word == "correct"]
    return Stage(name, description, rows, either_way[0] if either_way else None)


def _warn_of_odd_rates(draft: Draft, owner: str, rows: Clauses) -> None:
    pairs = [(_rate(row.cells[HIT]), _rate(row.cells[FALSE_ALARM])) for row in rows.rows]
    if all(hit == false_alarm for hit, false_alarm in pairs):
        draft.log.warn(
            rows.rows[0].span,
            f"{owner} is worthless: the hit rate equals the false alarm rate, so a report tells nothing "
            "about its subject",
            "check both rates; the false alarm rate is how often it says yes when the truth is no",
        )
    for index, (hit, false_alarm) in enumerate(pairs):
        if hit < false_alarm:
            draft.log.warn(
                rows.rows[index].span,
                f"impact reversal: {owner}{rows.rows[index].condition.suffix} says yes less often when a claim is true "
                f"({in_decimal(hit, 4)}) than when it is false ({in_decimal(false_alarm, 4)}), "
                "so a report counts against what it says",
                "check that the rates are not the wrong way round, and that a specificity was not given "
                "as a false alarm rate",
                *_other_lines(rows.rows[index]),
            )


def _other_lines(row: Clause) -> list[tuple[Span, str]]:
    written = [cell for cell in dict.fromkeys(row.cells) if isinstance(cell, Number)]
    return [(each.span, f"{each.name} is here") for each in written if each.span.start > row.span.end]


def _rate(cell: Cell) -> Fraction:
    assert isinstance(cell, Quantity)
    return cell.value


def _join_lines(lines: list[tuple[Row, Line]]) -> tuple[list[tuple[Row, Line]], list[list[tuple[Rate, str]]]]:
    """The rows, and the rates of each with their bases. A row's rates may go on in the lines below it."""
    rows: list[tuple[Row, Line]] = []
    rates: list[list[tuple[Rate, str]]] = []
    for row, line in lines:
        if row.body is not None and not isinstance(row.body, Rates):
            raise fault(
                line.span,
                "a row of a yes/no source needs two rates, each with its name",
                "write it as in: hit rate 0.9, false alarm rate 0.1",
            )
        if row.keyword or not rows or (rows[-1][0].keyword and is_complete(rates[-1])):
            rows.append((row, line))
            rates.append([])
        if row.body:
            rates[-1] += [(rate, line.basis) for rate in row.body.entries]
    return rows, rates
