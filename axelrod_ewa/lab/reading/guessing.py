"""The call that would probably read a table. It only ever goes into a message."""

import itertools
import re
import reprlib
import shlex
from collections.abc import Mapping, Sequence

import pandas as pd

from axelrod_ewa.checks import InputError
from axelrod_ewa.lab.reading.cells import as_list, as_text
from axelrod_ewa.lab.reading.headers import ADDED, positions, spelling
from axelrod_ewa.lab.reading.moves import explains_itself
from axelrod_ewa.lab.reading.plays import KEYWORDS
from axelrod_ewa.lab.reading.wide import stems

_OTHER = "(other|opp|opponent|partner|part|their|bot|rival|coplayer|mate)s?"
_MOVE = "(action|choice|decision|move|coop|cooperat[a-z]+|defect|strategy|play|response)"
_ID = "(id|code|no|nr|num|number|label)?"
_PARTNERS_MOVE = f".*{_OTHER}(last|prev|lag)?{_MOVE}.*|.*{_MOVE}{_OTHER}|(last|prev|lag){_OTHER}"
_SHOWN = reprlib.Repr()
_SHOWN.maxlist = _SHOWN.maxstring = 60
# For each role, the names that it goes by, likeliest first.
_USUAL = {
    "subject": [f"(subject|subj|sub|participant|player|person|user){_ID}|[spu]?id"],
    "period": [f"(period|round|trial|turn|stage){_ID}|t"],
    "other_action": [f"{_PARTNERS_MOVE}|o{_MOVE}|{_OTHER}.*period"],
    "action": [f"(player|my|own)?{_MOVE}", f"(?!last|prev|lag).*{_MOVE}.*"],
    "last_action": [f"(last|prev|lag){_MOVE}"],
    "partner": [f"(player)?{_OTHER}{_ID}|oid"],
    "group": [f"(group|pair|dyad|couple){_ID}"],
    "supergame": [f"(player|subsession)?(supergame|match|game|block|sequence|interaction){_ID}"],
    "session": [f"(session|sess|date){_ID}"],
    "treatment": ["treat|condition|arm"],
}
PARTNER_ROLES = ("other_action", "last_other_action", "other_subject", "partner", "group")


class MissingColumnError(InputError):
    """Says what is missing, and suggests keywords as Python or as the command spells them."""

    def __init__(self, problem: str, keywords: Mapping[str, str | list[str]] | None = None) -> None:
        self.keywords = dict(keywords or {})
        call = ", ".join(f"{name}={value!r}" for name, value in self.keywords.items())
        self._advice = f"; try read_plays(source, {call})" if call else ""
        super().__init__(problem + self._advice)

    def for_command(self) -> str:
        options = [
            f"--{name.replace('_', '-')} {shlex.join(map(str, as_list(value)))}"
            for name, value in self.keywords.items()
        ]
        problem = str(self).removesuffix(self._advice)
        return f"{problem}; try {' '.join(options)}" if options else problem


def missing_column(
    problem: str, table: pd.DataFrame, found: Mapping[str, Sequence[int]], named: Sequence[str]
) -> MissingColumnError:
    """The error for ``problem``, given the columns found so far and the roles that were named."""
    header = [str(name) for name in table.columns]
    own = [name for name in header if name != table.attrs.get(ADDED)]
    if len(own) > _SHOWN.maxlist:
        own = [name for name in own if not re.search(r"\d", name)] + stems(header)
    problem += f"; the columns are {_SHOWN.repr(own)}"

    known = {role: header[places[0]] for role, places in found.items()}
    guess = _guess(table, known)
    has_periods = "period" in guess or "{period}" in guess.get("action", "")
    if (
        not has_periods
        or "action" not in guess
        or guess.keys().isdisjoint(PARTNER_ROLES)
        or guess == known
    ):
        return MissingColumnError(problem)
    keywords: dict[str, str | list[str]] = {
        role: guess[role]
        for role in KEYWORDS
        if role in guess and (role in named or role not in known)
    }
    keywords |= {role: [header[at] for at in found[role]] for role in found if len(found[role]) > 1}
    if "group" in guess and "subject" in guess.keys() - known:
        places, pairs = (_text(table, guess[role]).nunique() for role in ("subject", "group"))
        if places == 2 < pairs:  # the subject's column is a place in the pair, such as 1 or 2
            keywords["subject"] = [guess["group"], guess["subject"]]
    if guess["action"] in header and not explains_itself(moves := _text(table, guess["action"])):
        values = " or ".join(sorted(set(moves) - {""})[:4])
        problem += f"; cooperate says which move is C ({values})"
    return MissingColumnError(problem, keywords)


def _text(table: pd.DataFrame, name: str) -> pd.Series:
    return as_text(table.iloc[:, positions(table.columns, name)[0]])


def _guess(table: pd.DataFrame, known: Mapping[str, str]) -> dict[str, str]:
    """For each role, the first column with a usual name. Without periods, the table is wide."""
    guess, header = dict(known), [str(name) for name in table.columns]
    for role, patterns in _USUAL.items():
        names = stems(header) if role.endswith("action") and "period" not in guess else header
        for pattern, name in itertools.product(patterns, names):
            is_free = role not in guess and name not in guess.values()
            if (
                is_free
                and re.fullmatch(pattern, spelling(name))
                and _suits(table, role, name, guess)
            ):
                guess[role] = name
    if "period" in guess and "other_action" in guess.keys() - known:
        period = pd.to_numeric(_text(table, guess["period"]), errors="coerce")
        if (_text(table, guess["other_action"])[period == period.min()] == "").all():
            guess["last_other_action"] = guess.pop("other_action")
    if "last_other_action" not in guess and "last_action" not in known:
        guess.pop("last_action", None)
    return guess


def _suits(table: pd.DataFrame, role: str, name: str, guess: Mapping[str, str]) -> bool:
    match role:
        case "partner":  # not the name of a program that everybody played
            subjects = set(_text(table, guess["subject"])) if "subject" in guess else set()
            return not subjects.isdisjoint(_text(table, name))
        case "group":
            return guess.keys().isdisjoint(PARTNER_ROLES)
    # A move is not the time that a decision took.
    return not role.endswith("action") or "period" not in guess or _text(table, name).nunique() <= 5
