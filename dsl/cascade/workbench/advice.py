"""Advice that was written for a terminal -> what someone with only the workbench can do."""

import re

# Each key is the advice as the rest of Cascade words it. A test finds any that has been reworded.
INSTEAD = {
    "; if you have that file, give its folder with --templates": ", which the workbench cannot check",
    "give the .html file that 'cascade render' wrote": "ask its author for the full report, in HTML",
    "run 'cascade diff' on them": "give them to “Choose two files”, under Cross-examine",
    "get that table, compare its SHA-256 with the one under Record, and run the same command on it": (
        "checking it needs that table and the command line, so ask an expert"
    ),
    "upgrade Cascade": "ask for a workbench of the release that made it",
    "give the files whole: --sources whole": "tick “Enclose the whole files, with their comments”, under Report",
    "ask for fewer: --draws ": "the command line can do it with fewer draws, at most ",
    "; 'cascade derive' shows the details": "",
    "the path starts from this file's folder": "drop that file on this page",
}
_ADVICE = re.compile("|".join(map(re.escape, INSTEAD)))


def for_the_browser(advice: str) -> str:
    return _ADVICE.sub(lambda found: INSTEAD[found[0]], advice)
