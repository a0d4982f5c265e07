"""A case -> the same case, read again from files that hold only what bears on its result.

A report or an export is made from that case, so none of its parts has to remember to keep a secret.
"""

import hashlib
from collections.abc import Collection, Mapping, Sequence
from typing import Literal, NamedTuple

from cascade.compile.build import build_case
from cascade.compile.settings import parsed_setting
from cascade.diagnostics.messages import CallError, Diagnostic, Log, fault
from cascade.diagnostics.spans import SourceFile
from cascade.disclosure.redaction import Redaction
from cascade.disclosure.references import references
from cascade.disclosure.relevance import Relevance
from cascade.disclosure.traces import traces_of_excluded
from cascade.inference.constraints import Constraints, gap_terms
from cascade.inference.variants import Variants
from cascade.model.case import Case
from cascade.model.quantities import uncertain_inputs_of
from cascade.syntax.decoding import decode_file
from cascade.syntax.spelling import name_key
from cascade.syntax.tree import Statement

Sources = Literal["relevant", "whole"]
SOURCES: tuple[Sources, ...] = ("relevant", "whole")


class Disclosure(NamedTuple):
    """`originals` has each file's SHA-256 before it was cut. The `warnings` are for the author, never the reader."""

    case: Case
    sources: Sources
    originals: Mapping[str, str]
    warnings: tuple[Diagnostic, ...] = ()
    withheld: tuple[str, ...] = ()  # the names of the declarations that are left out


class _CaseFiles(NamedTuple):
    """Other contents for a case's files, under the paths by which the author knows them."""

    case: Case
    contents: Mapping[str, bytes]

    def read(self, name: str) -> bytes:
        return self.contents[name]

    def path_of(self, name: str) -> str:
        return next(file.path for file in self.case.files if file.name == name)

    @property
    def main(self) -> SourceFile:
        first = self.case.files[0]
        return decode_file(self.contents[first.name], first.path, first.name)


def disclose(case: Case, sources: Sources = "relevant", also: Collection[str] = ()) -> Disclosure:
    """`also` names declarations that are used from outside the files, as by a table's columns."""
    if sources not in SOURCES:
        raise CallError(f"sources must be 'relevant' or 'whole', not {sources!r}")
    originals = {file.name: hashlib.sha256(file.stored).hexdigest() for file in case.files}
    if sources == "whole":
        return Disclosure(case, sources, originals)
    statements = case.statements
    relevance, log = Relevance(case, statements, also), Log()
    disclosed = _cut_down(case, statements, relevance)
    if disclosed is not case and not _weighs_alike(case, disclosed):
        users = _users_of_unknowns(relevance, disclosed)
        for statement in users:
            name = statement.declaration.name
            log.warn(
                name.span,
                f"'{name.text}' is not left out, because its use of an uncertain number bears on the result",
                "if it is private, give it a number of its own, or take it out of this case's files",
            )
        relevance = Relevance(case, statements, [*also, *(each.declaration.name.key for each in users)])
        disclosed = _cut_down(case, statements, relevance)
        if not _weighs_alike(case, disclosed):
            raise fault(
                relevance.excluded[0].head.span,
                "the excluded evidence limits an uncertain parameter, so leaving it out would change the result",
                "give it a number of its own, or give the files whole: --sources whole",
            )
    assert [item.label for item in disclosed.evidence] == [item.label for item in case.evidence]
    traces_of_excluded(statements, relevance, disclosed, log)
    return Disclosure(
        disclosed,
        sources,
        {file.name: originals[file.name] for file in disclosed.files},
        log.finish(),
        tuple(each.declaration.name.text for each in relevance.withheld),
    )


def _cut_down(case: Case, statements: Sequence[Statement], relevance: Relevance) -> Case:
    texts = Redaction(case, statements, relevance).texts()
    unchanged = {
        file.name: file.stored
        for file in case.files
        if texts.get(file.name, "").rstrip() == file.text.rstrip()
    }
    lines = map(parsed_setting, case.changes.settings)
    # A line's span ends before any comment.
    settings = tuple(
        line.span.text.removeprefix("set ") for setting, line in lines if relevance.is_in_force(setting)
    )
    if len(unchanged) == len(texts) == len(case.files) and settings == case.changes.settings:
        return case
    files = _CaseFiles(case, {name: text.encode() for name, text in texts.items()} | unchanged)
    return build_case(
        files.main, files, case.changes._replace(settings=settings), for_table=True, is_stored=True
    )


def _users_of_unknowns(relevance: Relevance, disclosed: Case) -> list[Statement]:
    """Even unused, a declaration can limit what an uncertain parameter may be, or make it a probability."""
    names = {name_key(name) for name, number in disclosed.parameters.items() if number.is_uncertain}
    others = relevance.withheld
    users: list[Statement] = []
    while found := [each for each in others if _mentions(each, names)]:
        users += found
        names = {each.declaration.name.key for each in found if each.head.keyword == "parameter"}
        others = [each for each in others if each not in found]
    return users


def _mentions(statement: Statement, names: Collection[str]) -> bool:
    lines = (statement.head, *statement.details)
    return any(name.key in names for line in lines for name in references(line.content))


def _weighs_alike(case: Case, disclosed: Case) -> bool:
    """Whether the uncertain parameters that are kept have the same distributions, and the same valid values."""

    def weighing(each: Case) -> tuple[object, ...]:
        inputs = uncertain_inputs_of(each.parameters[name] for name in disclosed.parameters)
        at_risk = Constraints(each, inputs).at_risk(Variants(each))
        return *map(each.distribution_of, inputs), len(at_risk), len(gap_terms(each, inputs))

    return weighing(case) == weighing(disclosed)
