"""Which profile a source, a stage or another profile is like."""

from cascade.compile.names import Names
from cascade.diagnostics.messages import already_reported, fault
from cascade.syntax.tree import Like, Name, Stage, Statement
from cascade.text.phrases import chain_of

LONGEST_LIKENESS = 32


def liked_by(statement: Statement) -> Name | None:
    """On its first line, or below that and above any stage."""
    value = statement.declaration.value
    likes = [value] if isinstance(value, Like) else []
    for line in statement.details:
        if isinstance(line.content, Stage):
            break
        if isinstance(line.content, Like):
            likes.append(line.content)
    return only_like(likes)


def only_like(likes: list[Like]) -> Name | None:
    if len(likes) > 1:
        first, second, *_ = (each.profile.span for each in likes)
        hint = "keep one; to combine two profiles, give each a stage, as in: stage observation like bystander"
        raise fault(second, "this is already like a profile", hint, (first, "first here"))
    return likes[0].profile if likes else None


def find_profile(names: Names, name: Name) -> Statement:
    hint = ""
    if names.kind_of(name) == "source":
        hint = (
            f"move the rates of '{name.text}' to a profile, as in: profile {name.text}_type; "
            "and make both sources like that"
        )
    statement = names.find(name, "profile", hint=hint)
    if statement.damaged:
        raise already_reported()
    return statement


def check_likeness(path: list[Name], name: Name) -> None:
    """`path` has the profiles that are waiting for this one."""
    if name.key in [each.key for each in path]:
        circle = chain_of([each.text for each in (*path, name)], "is like")
        raise fault(name.span, f"a profile is like itself: {circle}", "give one of them rates")
    if len(path) >= LONGEST_LIKENESS:
        message = f"more than {LONGEST_LIKENESS} profiles are each like the next"
        raise fault(name.span, message, "name the one that has the rates")


def holder_of_rows(names: Names, statement: Statement) -> Statement:
    """The statement itself, or the last profile that it is like."""
    path: list[Name] = []
    while name := liked_by(statement):
        check_likeness(path, name)
        path.append(name)
        statement = find_profile(names, name)
    return statement
