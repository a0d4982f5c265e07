"""The table of changes with what each did to the ratios, and the particulars that a table has no room for."""

import math
from collections.abc import Iterator, Sequence

from cascade.comparison.differences import Difference
from cascade.comparison.entries import Entry
from cascade.comparison.meaning import condition_key
from cascade.comparison.result import Change, Comparison
from cascade.model.declarations import NO, YES
from cascade.report.addendum.descriptions import Descriptions
from cascade.report.document import Block, Bullets, Column, Paragraph, Text
from cascade.report.numbering import Numbering, numeric
from cascade.report.prose import joined, name, quoted, say, series
from cascade.syntax import tree
from cascade.text.figures import float_figure, log_figure

# Beside the words of a change, and in a table of nothing else.
RATIOS_BESIDE_WORDS, RATIOS_IN_A_TABLE = 4, 6
# An addendum is about every change, so none is sent to an appendix.
ALL_ROWS = 10**9
_NOUNS = {
    "measurement": "finding not yet measured",
    "ask": "open question",
    "judged": "opinion of",
    "compare": "comparison of",
}
_PURPOSES = {
    "assume": "the assumptions",
    "note": "the notes",
    "for": "whom it is for",
    "not considered": "what is not considered",
    "denied": "the words for its absence",
    "as at": "the moment that it answers for",
    "posteriors": "what is shown",
    "verbal": "the verbal scale",
    "independence rejected in": "where its independence was rejected",
}


class ChangeWriter:
    def __init__(self, comparison: Comparison, numbering: Numbering) -> None:
        self._comparison, self._numbering = comparison, numbering
        self._before, self._after = Descriptions(comparison.before), Descriptions(comparison.after)

    def table(self) -> Iterator[Block]:
        changes, count = self._comparison.changes, len(self._comparison.new)
        if not changes:
            return
        headings = ["Effect"] if count == 1 else [f"Ratio {each + 1}" for each in range(count)]
        effects = [[_effect(change, ratio) for ratio in range(count)] for change in changes]
        columns = [Column("No."), Column("Change"), *map(numeric, headings[:RATIOS_BESIDE_WORDS])]
        rows: list[list[Text]] = [
            [str(place + 1), self.summary(change), *effects[place][:RATIOS_BESIDE_WORDS]]
            for place, change in enumerate(changes)
        ]
        yield from self._numbering.table(
            "The changes and their effects, largest first", columns, rows, most=ALL_ROWS
        )
        for start in range(RATIOS_BESIDE_WORDS, count, RATIOS_IN_A_TABLE):
            shown = slice(start, start + RATIOS_IN_A_TABLE)
            rows = [[str(place + 1), *row[shown]] for place, row in enumerate(effects)]
            columns = [Column("No."), *map(numeric, headings[shown])]
            yield from self._numbering.table("Their effects on further ratios", columns, rows, most=ALL_ROWS)
        if notes := list(self._notes()):
            yield Paragraph(joined(notes, " "), is_aside=True)

    def _notes(self) -> Iterator[Text]:
        comparison = self._comparison
        parts = [part for change in comparison.changes for part in change.parts]
        if any(part and math.isfinite(part) for part in parts):
            yield "A change marked × multiplies the ratio by that factor, and one marked ÷ divides it."
            if sum(any(change.parts) for change in comparison.changes) > 1:
                yield (
                    "What a change does can depend on which others have been made, so each effect is averaged over "
                    + ("every order" if comparison.is_exact else "a sample of the orders")
                    + " in which they could be made. Together they give the whole change in the ratio."
                )
            if comparison.error > 1e-9:
                error = float_figure(100 * (10 ** min(comparison.error, 9) - 1), 2)
                yield f"The sampling leaves each factor a standard error of at most {error}%."
        if any(len(change.differences) > 1 for change in comparison.changes):
            yield "Changes that could not be made apart share one row."
        if any(change.acts_through_others for change in comparison.changes):
            yield "What is marked “in others” has its effect through the changes that use it."
        if any(part is None or math.isinf(part) for part in parts):
            yield (
                "A ratio that is 0, infinite or undefined, before or now, has no change that can be split into "
                "factors. A change is “decisive” if it alone makes that difference."
            )

    def summary(self, change: Change) -> Text:
        return joined(map(self._sentence, change.differences), " ")

    def _words(self, entry: Entry) -> Descriptions:
        return self._after if self._comparison.after.entries.get(entry.key) is entry else self._before

    def _sentence(self, difference: Difference) -> Text:
        old, new, entry = difference.old, difference.new, difference.entry
        if difference.subject == "evidence" and entry.sort == "evidence":
            return self._evidence(difference)
        if not (old and new):
            return "Added: " if new else "Removed: ", self._thing(entry), "."
        if difference.subject == "wording":
            return "Wording only: ", self._thing(new), "."
        if difference.subject == "input":
            moves = [
                say(
                    "{}, from {} to {}",
                    self._after.input(new, after),
                    self._before.value(old, before),
                    self._after.value(new, after),
                )
                for before, after in difference.inputs
            ]
            return "Changed: ", joined(moves, "; "), "."
        model = "" if entry.sort in ("standard", "judged", "compare") else "the model of "
        return "Changed: ", model, self._thing(new), "."

    def _evidence(self, difference: Difference) -> Text:
        old, new, entry = difference.old, difference.new, difference.entry
        if not (old and new):
            done = "Added to" if new else "Removed from"
            return say("{} the {}: {}.", done, _standing(entry), self._words(entry).asserted(entry))
        was, now = self._before.asserted(old), self._after.asserted(new)
        if _standing(old) != _standing(new):
            moved = say("Moved from the {} to the {}: {}.", _standing(old), _standing(new), now)
            is_alike = old.structure["answer"] == new.structure["answer"]
            return moved if is_alike else (moved, say(" Before: {}.", was))
        before, after = old.assertion.claim, new.assertion.claim
        if after.speakers and condition_key(before) == condition_key(after._replace(denied=not after.denied)):
            assert new.item
            plain, (statement,) = self._after.plain, new.item.variables
            turn = [plain.result(statement, state) for state in ((YES, NO) if after.denied else (NO, YES))]
            return say("Changed: the answer of {}, from {} to {}.", plain.examination(statement), *turn)
        return say("Changed in the {}: {}. Before: {}.", _standing(new), now, was)

    def _thing(self, entry: Entry) -> Text:
        described, head = self._words(entry), entry.statement.head.content
        noun = f"the {_NOUNS.get(entry.sort, entry.sort)} "
        match head:
            case tree.Assertion():
                return f"the {_standing(entry)} that ", described.asserted(entry)
            case tree.Declaration() | tree.Compare():
                return noun, described.of(head.name.text)
            case tree.Ask():
                about = (" on whether ", described.condition(head.claim)) if head.claim else ""
                return noun, "to ", described.of(head.source.text), about
            case tree.Title():
                return "the particulars of the case"
        return noun, quoted(entry.name)

    def particulars(self) -> Iterator[Block]:
        items = [
            (f"Change {place}. ", joined(sentences, " "))
            for place, change in enumerate(self._comparison.changes, 1)
            if (sentences := list(self._particulars(change)))
        ]
        if items:
            yield Bullets(items)

    def _particulars(self, change: Change) -> Iterator[Text]:
        for difference in (*change.differences, *change.declared):
            old, new = difference.old, difference.new
            if difference.subject == "wording":
                yield from self._rewordings(difference)
            elif difference.subject == "input":
                yield from _bases([basis for _, after in difference.inputs for basis in after.bases])
            elif old and new:
                yield from self._model(("For ", self._thing(old), ", before: "), old)
                yield from self._model("Now: ", new)
                yield from _bases(_bases_of(new))
            elif new:
                yield from self._added(new, is_in_the_table=difference not in change.declared)
            elif old and difference in change.declared:
                yield "No longer used is ", self._thing(old), "."

    def _added(self, entry: Entry, *, is_in_the_table: bool) -> Iterator[Text]:
        opening = "For " if is_in_the_table else "New is ", self._thing(entry)
        if model := list(self._model((opening, ": "), entry)):
            yield from model
        elif not is_in_the_table:
            yield opening, "."
        yield from _bases(_bases_of(entry))
        yield from (("Dated ", day, ".") for day in entry.wording.get("date", ()))

    def _model(self, opening: Text, entry: Entry) -> Iterator[Text]:
        if clauses := self._words(entry).particulars(entry):
            yield opening, joined(clauses, "; "), "."

    def _rewordings(self, difference: Difference) -> Iterator[Text]:
        old, new = (each.wording if each else {} for each in (difference.old, difference.new))
        if difference.former_name:
            yield say(
                "Its name in the file was {}, and is now {}.",
                name(difference.former_name),
                name(difference.entry.name),
            )
        for purpose in sorted(old.keys() | new.keys()):
            yield from _reworded(
                _PURPOSES.get(purpose, f"the {purpose}"), old.get(purpose, ()), new.get(purpose, ())
            )
        for before, after in difference.inputs:
            subject = "the basis of ", self._after.own_input(difference.entry, after)
            yield from _reworded(subject, before.bases, after.bases)


def _standing(item: Entry) -> str:
    return "background" if item.statement.head.keyword == "known" else "evidence"


def _reworded(subject: Text, old: Sequence[str], new: Sequence[str]) -> Iterator[Text]:
    gone = series([quoted(each) for each in old if each not in new], ALL_ROWS)
    come = series([quoted(each) for each in new if each not in old], ALL_ROWS)
    if gone and come:
        yield say("In {}, {} is now {}.", subject, gone, come)
    elif gone or come:
        yield say("Added to {}: {}." if come else "Removed from {}: {}.", subject, gone or come)


def _bases_of(entry: Entry) -> list[str]:
    return [
        *entry.wording.get("basis", ()),
        *(basis for each in entry.inputs.values() for basis in each.bases),
    ]


def _bases(bases: Sequence[str]) -> Iterator[Text]:
    if bases:
        yield "Basis: ", joined(map(quoted, dict.fromkeys(bases)), "; "), "."


def factor(log10: float) -> str:
    """With as many figures as tell it from 1, up to six."""
    size = abs(log10)
    above_one = 10 ** min(size, 1) - 1
    digits = next((each for each in range(3, 6) if above_one >= 10 ** (1 - each)), 6)
    return log_figure(size, digits)


def _effect(change: Change, ratio: int) -> str:
    part = change.parts[ratio]
    if part is None:
        return "no factor"
    if math.isinf(part):
        return "decisive"
    if not part:
        return "in others" if change.acts_through_others else "none"
    return f"{'×' if part > 0 else '÷'}\u00a0{factor(part)}"
