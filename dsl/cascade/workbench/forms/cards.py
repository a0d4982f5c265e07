"""One statement -> the parts of its form. A line that has no form is shown as it is written."""

from collections import Counter
from collections.abc import Iterator
from functools import partial

from cascade.compile.certain_rows import bare_state
from cascade.diagnostics.messages import CallError
from cascade.editor.outline import Outline
from cascade.syntax import tree
from cascade.syntax.keywords import KEYWORDS
from cascade.syntax.spelling import as_written
from cascade.syntax.tree import Line, Statement
from cascade.text.phrases import capitalised
from cascade.workbench.forms import fields, wording
from cascade.workbench.forms.fields import Field, Part, Question, Remark, verbatim
from cascade.workbench.forms.names import renaming
from cascade.workbench.text_edits import Edit, below, extent, indentation, removal, with_its_basis

_CENSORING = {"": "What was measured?", "above": "What was it above?", "below": "What was it below?"}


class Card:
    def __init__(self, outline: Outline, choices: wording.Choices, statement: Statement) -> None:
        self._outline, self._choices, self._statement = outline, choices, statement
        self._keyword = statement.head.keyword

    def parts(self) -> Iterator[Part]:
        statement = self._statement
        if isinstance(statement.head.content, tree.Unreadable):
            yield verbatim(extent(statement))
            return
        yield from self._head()
        seen: Counter[str] = Counter()
        for line in statement.details:
            if not self._has_its_own_place(line):
                yield from self._detail(line, f"{line.keyword} {seen[line.keyword]}")
                seen[line.keyword] += 1
        yield from self._missing_rows(seen["given"])
        if statement.damaged:
            yield Remark("A line here cannot be read, and is not shown. Mend it in the text.")

    def _has_its_own_place(self, line: Line) -> bool:
        is_of_the_case = self._keyword == "case" and line.keyword in wording.CASE_DETAILS
        return (
            is_of_the_case
            or (line.keyword == "date" and self._keyword != "finding")
            or line.keyword == "prior"
        )

    # ---- The first line

    def _head(self) -> Iterator[Part]:
        statement, line = self._statement, self._statement.head
        match line.content:
            case tree.Title(text):
                question = Question("title", "What is the case called?", "words", is_optional=True)
                yield fields.heading_text(statement, question, text)
                yield from self._case_details()
            case tree.Declaration() as declaration:
                yield from self._declaration(declaration)
            case tree.Version(name, description):
                question = Question("description", wording.DESCRIPTIONS["version"], "words", is_optional=True)
                yield fields.heading_text(statement, question, description, name)
            case tree.Moment(text):
                yield fields.heading_text(
                    statement, Question("moment", "What moment is this?", "words"), text
                )
            case tree.Assertion() as assertion:
                yield from list(self._assertion(assertion)) or [verbatim(with_its_basis(line))]
                yield fields.date(statement, "When?")
            case tree.Standard(text, of_ratio, claim, is_above, threshold):
                yield fields.heading_text(
                    statement, Question("words", "What is the standard?", "words"), text
                )
                about = wording.condition_words(self._outline, claim) if claim else ""
                subject = f"the probability of {about}"
                if of_ratio:
                    subject = f"the ratio against {about}" if about else "the ratio"
                question_text = f"It is met when {subject} is {'above' if is_above else 'below'}"
                yield fields.number(self._outline, threshold.span, "threshold", question_text)
                yield fields.basis(line, "threshold")
            case _:
                yield verbatim(with_its_basis(line))

    def _case_details(self) -> Iterator[Part]:
        statement = self._statement
        for keyword, text in wording.CASE_DETAILS.items():
            lines: list[Line | None] = [each for each in statement.details if each.keyword == keyword]
            if KEYWORDS[keyword].repeats or not lines:
                lines.append(None)
            for position, line in enumerate(lines):
                is_long = keyword in ("background", "declaration")
                label = text if not position else f"{text} ({position + 1})"
                question = Question(
                    f"{keyword} {position}", label, "paragraphs" if is_long else "words", is_optional=True
                )
                yield fields.prose(statement, line, keyword, question)
            if keyword == "question":
                yield Remark("Background, assumptions and signature", "fold")
            if keyword == "reference":
                yield fields.date(statement, "The date of the report")

    def _declaration(self, declaration: tree.Declaration) -> Iterator[Part]:
        name, description, value = declaration
        question = Question("description", wording.DESCRIPTIONS[self._keyword], "words", is_optional=True)
        yield fields.heading_text(self._statement, question, description, name)
        yield Field(Question("name", wording.NAME, "name"), name.text, partial(renaming, self._outline, name))
        if isinstance(value, tree.Like):
            yield self._likeness(value)
        elif isinstance(value, tree.Claim | tree.Compound):
            yield Remark(f"By definition, this is so if {wording.condition_words(self._outline, value)}.")
        elif value:
            yield fields.number(self._outline, value.span, "value", "What is its value?")
            yield fields.basis(self._statement.head, "value")
        if self._keyword == "hypothesis":
            yield from self._prior()

    def _likeness(self, like: tree.Like) -> Remark:
        key = like.profile.key
        profile = (
            wording.described(self._outline, key) if key in self._outline.declared else like.profile.text
        )
        return Remark(f"It has the rates of “{profile}”.")

    def _prior(self) -> Iterator[Part]:
        prior, line = next(iter(self._statement.each(tree.Prior)), (None, None))
        text = (
            "What are its odds before the evidence?"
            if prior and prior.odds
            else "How probable is it before the evidence?"
        )
        question = Question("prior", text, "number", example="Optional", is_optional=True)
        yield Field(question, " ".join(prior.share.span.text.split()) if prior else "", self._change_prior)
        if line:
            yield fields.basis(line, "prior")

    def _change_prior(self, typed: str) -> list[Edit]:
        """Of two accounts, the second takes the rest, and loses it when the first has no prior."""
        outline, statement = self._outline, self._statement
        accounts = [outline.declared[name.key] for name in wording.declared(outline, "hypothesis")]
        others = [each for each in accounts if each is not statement]
        own = statement.each(tree.Prior)
        theirs = [found for other in others for found in other.each(tree.Prior)]
        if not typed.strip():
            is_last = own and all(isinstance(prior.share, tree.Rest) for prior, _ in theirs)
            return [removal(with_its_basis(line)) for _, line in (own + theirs if is_last else own)]
        share = fields.as_share(typed, outline)
        if own:
            prior, _ = own[0]
            return [Edit(prior.share.span, share)]
        keyword = "prior odds" if any(prior.odds for prior, _ in theirs) else "prior"
        edits = [below(extent(statement), f"{indentation(statement)}{keyword} {share}")]
        if len(others) == 1 and not theirs and share != "rest":
            edits.append(below(extent(others[0]), f"{indentation(others[0])}prior rest"))
        return edits

    def _assertion(self, assertion: tree.Assertion) -> Iterator[Part]:
        """Nothing for hearsay, or for a claim about what is not declared."""
        claim, outline = assertion.claim, self._outline
        if claim.subject.key not in outline.declared:
            return
        if assertion.value:
            text = f"What was the value of “{wording.described(outline, claim.subject.key)}”?"
            yield fields.number(outline, assertion.value.span, "value", text)
        elif claim.verb == "answers":
            yield from self._answer_on_a_scale(claim)
        elif len(claim.speakers) == (1 if self._keyword == "report" else 0):
            yield from self._yes_or_no(claim)

    def _answer_on_a_scale(self, claim: tree.Claim) -> Iterator[Part]:
        state = claim.state and self._outline.states_of(claim.subject.key).get(claim.state.key)
        if state and claim.state and not claim.speakers and not claim.denied:
            span = claim.state.span
            text = f"What did “{wording.described(self._outline, claim.subject.key)}” answer?"
            question = Question("answer", text, "choice", f"answers of {claim.subject.key}")
            yield Field(
                question, as_written(state.text), lambda typed: [Edit(span, self._chosen(question, typed))]
            )

    def _yes_or_no(self, claim: tree.Claim) -> Iterator[Part]:
        declared = self._outline.declared
        subject = declared[claim.subject.key].declaration.name.text
        if claim.state:
            state = self._outline.states_of(claim.subject.key).get(claim.state.key, claim.state)
            subject += f" is {as_written(state.text)}"
        answers = {"speaker": "", "subject": subject, "answer": "no" if claim.denied else "yes"}
        questions = [
            Question("subject", wording.WHAT, "choice", "events"),
            Question("answer", wording.IS_SO, "choice", "yes or no"),
        ]
        if claim.speakers:
            speaker = declared.get(claim.speakers[0].key)
            answers["speaker"] = speaker.declaration.name.text if speaker else ""
            questions = [
                Question("speaker", wording.WHO, "choice", "witnesses"),
                Question("subject", wording.ABOUT, "choice", "claims"),
                Question("answer", wording.ANSWER, "choice", "yes or no"),
            ]

        def change(question: Question, typed: str) -> list[Edit]:
            changed = answers | {question.key: self._chosen(question, typed)}
            return [Edit(claim.span, wording.claim_text(**changed))]

        if all(answers[each.key] in dict(self._choices[each.choices]) for each in questions):
            yield from (Field(each, answers[each.key], partial(change, each)) for each in questions)

    def _chosen(self, question: Question, typed: str) -> str:
        if typed not in dict(self._choices[question.choices]):
            raise CallError("Choose one from the list.")
        return typed

    # ---- The lines below it

    def _detail(self, line: Line, key: str) -> Iterator[Part]:
        parts = list(self._expressed(line, key))
        yield from parts or [verbatim(with_its_basis(line))]
        if KEYWORDS[line.keyword].has_basis and any(isinstance(each, Field) for each in parts):
            yield fields.basis(line, key)

    def _expressed(self, line: Line, key: str) -> Iterator[Part]:
        outline = self._outline
        match line.content:
            case tree.Prose(keyword, _) if keyword in wording.OTHER_PROSE:
                question = Question(key, wording.OTHER_PROSE[keyword], "words", is_optional=True)
                yield fields.prose(self._statement, line, keyword, question)
            case tree.Row() as row:
                yield from self._row(row, key)
            case tree.Cause(condition, chance):
                cause = wording.condition_words(outline, condition) if condition else "something else"
                yield fields.number(outline, chance.span, key, f"How often does {cause} cause this?")
            case tree.Measured(censoring, (value,)):
                yield fields.number(outline, value.span, key, _CENSORING[censoring])
            case tree.Setting(name, value):
                yield fields.number(outline, value.span, key, f"What does it take for {name.text}?")
            case tree.Exclusion(labels):
                yield Remark(f"It leaves out: {', '.join(label.text for label in labels)}.")
            case tree.OnlyIn(versions):
                yield Remark(f"This is only in the version {', '.join(name.text for name in versions)}.")
            case tree.Like() as like:
                yield self._likeness(like)
            case tree.Stage(name, description, like):
                yield Remark(f"At the stage of {description or name.text}:")
                yield from [self._likeness(like)] if like else ()
            case tree.Date():
                yield fields.date(self._statement, "When?")

    def _row(self, row: tree.Row, key: str) -> Iterator[Part]:
        outline, body = self._outline, row.body
        # Empty for a row that always holds.
        when = f"if {wording.condition_words(outline, row.condition)}" if row.condition else row.keyword
        setting = [Remark(f"{capitalised(when)}:")] if when else []
        if body is None:
            yield from setting
        elif isinstance(body, tree.Rates):
            yield from setting
            for rate in body.entries:
                yield fields.number(outline, rate.value.span, f"{key} {rate.word}", wording.RATES[rate.word])
        elif isinstance(body, tree.StateRow):
            yield from setting
            for name, share in body.entries:
                text = f"How many were “{name.text}”?" if body.counted else f"How probable is “{name.text}”?"
                yield fields.number(outline, share.span, f"{key} {name.key}", text)
        elif isinstance(body, tree.DensityCall):
            yield from setting
            for name, value in body.arguments:
                text = f"What is the {name.text} of its {body.family} distribution?"
                yield fields.number(outline, value.span, f"{key} {name.key}", text)
        elif not (isinstance(body, tree.QuotedState) or (bare_state(body) and self._has_states)):
            opening = "What is this worth" if self._keyword == "action" else "How probable is this"
            text = f"{opening} {when}?" if when else f"{opening}?"
            yield fields.number(outline, body.span, key, text, is_probability=self._keyword != "action")

    @property
    def _has_states(self) -> bool:
        return bool(self._outline.states_of(self._statement.declaration.name.key))

    def _missing_rows(self, written: int) -> Iterator[Field]:
        """Where the rows go by the accounts, an account that was added later still needs its number."""
        outline, statement = self._outline, self._statement
        rows = statement.each(tree.Row)
        accounts = {name.key: name for name in wording.declared(outline, "hypothesis")} if rows else {}
        covered = [account_of(row) for row, _ in rows]
        if self._keyword not in ("event", "finding") or not all(key in accounts for key in covered):
            return
        if any(isinstance(row.body, tree.StateRow | tree.DensityCall) for row, _ in rows):
            return

        def change(name: tree.Name, typed: str) -> list[Edit]:
            fields.check_probability(typed)
            line = f"{indentation(statement)}given {name.text}: {fields.as_share(typed, outline)}"
            _, last = rows[-1]
            return [below(with_its_basis(last), line)]

        # Only the first, since its key is the one that its row will have.
        if name := next((name for key, name in accounts.items() if key not in covered), None):
            text = wording.how_probable(f"“{wording.described(outline, name.key)}”")
            yield Field(Question(f"given {written}", text, "number"), "", partial(change, name))


def account_of(row: tree.Row) -> str:
    """The one name that a row is given, if that is all its condition."""
    match row.condition:
        case tree.Claim(speakers=(), verb="", denied=False, subject=subject):
            return subject.key
    return ""
