"""The call that would probably read a table. It only ever goes into a message."""

import re
import reprlib
import shlex
from collections.abc import Mapping, Sequence

import pandas as pd

from axelrod_ewa.lab.reading.cells import as_list, as_text
from axelrod_ewa.lab.reading.headers import ADDED, positions, spelling
from axelrod_ewa.lab.reading.moves import explains_itself
from axelrod_ewa.lab.reading.plays import KEYWORDS
from axelrod_ewa.lab.reading.wide import stems

_OTHER = "(other|opp|opponent|partner|part|their|bot|rival|coplayer|mate)s?"
_MOVE = "(action|choice|decision|move|coop|cooperat[a-z]+|defect|strategy|play|response)"
_ID = "(id|code|no|nr|num|number|label)?"
_PARTNERS_MOVE = f".*{_OTHER}(last|prev|lag)?{_MOVE}.*|.*{_MOVE}{_OTHER}|(last|prev|lag){_OTHER}"
# For each role, the names that it goes by, likeliest first.
_USUAL = {
    "subject": [f"(subject|subj|sub|participant|player|person|user){_ID}|[spu]?id"],
    "period": [f"(period|round|trial|turn|stage){_ID}|t"],
    "other_action": [f"{_PARTNERS_MOVE}|o{_MOVE}"],
    "action": [f"(player|my|own)?{_MOVE}", f"(?!last|prev|lag).*{_MOVE}.*"],
    "last_action": [f"(last|prev|lag){_MOVE}"],
    "partner": [f"(player)?{_OTHER}{_ID}|oid"],
    "group": [f"(group|pair|dyad|couple){_ID}"],
    "supergame": [f"(player|subsession)?(supergame|match|game|block|sequence|interaction){_ID}"],
    "session": [f"(session|sess|date){_ID}"],
    "treatment": ["treat|condition|arm"],
}
_FINDS_PARTNER = ("other_action", "last_other_action", "partner", "group", "other_subject")


class MissingColumnError(ValueError):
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
    families = stems(header) if len(stems(header)) > 1 or len(header) > 40 else []
    shown = reprlib.Repr()
    shown.maxlist, shown.maxstring = 60, 60
    if len(header) > shown.maxlist:
        header_shown = [name for name in header if not re.search(r"\d", name)] + families
    else:
        header_shown = header
    own = [name for name in header_shown if name != table.attrs.get(ADDED)]
    problem += f"; the columns are {shown.repr(own)}"

    known = {role: header[places[0]] for role, places in found.items()}
    guess = _by_name(table, known)
    if "period" not in guess and families:
        guess = _wide(guess, families)
    elif {"period", "action"} <= guess.keys():
        _refine(table, guess, known)
    else:
        return MissingColumnError(problem)
    if "action" not in guess or guess.keys().isdisjoint(_FINDS_PARTNER) or guess == known:
        return MissingColumnError(problem)
    keywords: dict[str, str | list[str]] = {
        role: guess[role]
        for role in KEYWORDS
        if role in guess and (role in named or role not in known)
    }
    keywords |= {role: [header[at] for at in found[role]] for role in found if len(found[role]) > 1}
    if "subject" not in known and _ids_repeat_across_groups(table, guess):
        keywords["subject"] = [guess["group"], guess["subject"]]
    if positions(header, guess["action"]):
        moves = _text(table, guess["action"])
        if not explains_itself(moves):
            values = " or ".join(sorted(set(moves) - {""})[:4])
            problem += f"; cooperate says which move is C ({values})"
    return MissingColumnError(problem, keywords)


def _text(table: pd.DataFrame, name: str) -> pd.Series:
    return as_text(table.iloc[:, positions(table.columns, name)[0]])


def _by_name(table: pd.DataFrame, known: Mapping[str, str]) -> dict[str, str]:
    guess = dict(known)
    for role, patterns in _USUAL.items():
        candidates = [
            name
            for pattern in patterns
            for name in map(str, table.columns)
            if name not in guess.values() and re.fullmatch(pattern, spelling(name))
        ]
        if role.endswith("action"):  # not the time that a decision took
            candidates = [name for name in candidates if _text(table, name).nunique() <= 5]
        if candidates and role not in guess:
            guess[role] = candidates[0]
    return guess


def _refine(table: pd.DataFrame, guess: dict[str, str], known: Mapping[str, str]) -> None:
    """Keep one way to the partner's move, and see whether that column lags."""
    ways = [role for role in _FINDS_PARTNER if role in guess]
    kept = [role for role in ways if role in known] or ways[:1]
    for role in set(ways) - set(kept):
        del guess[role]
    if "other_action" in guess and "other_action" not in known:
        period = pd.to_numeric(_text(table, guess["period"]), errors="coerce")
        if (_text(table, guess["other_action"])[period == period.min()] == "").all():
            guess["last_other_action"] = guess.pop("other_action")
    if "last_other_action" not in guess and "last_action" not in known:
        guess.pop("last_action", None)


def _ids_repeat_across_groups(table: pd.DataFrame, guess: Mapping[str, str]) -> bool:
    """Whether the subject's column is a place in the pair, such as player 1 or 2."""
    if not {"subject", "group"} <= guess.keys():
        return False
    return _text(table, guess["subject"]).nunique() == 2 < _text(table, guess["group"]).nunique()


def _wide(guess: Mapping[str, str], families: list[str]) -> dict[str, str]:
    wide = {role: name for role, name in guess.items() if role in ("subject", "session", "group")}
    words = {name: spelling(re.sub(r"([\W_][a-z]+)?\{\w+\}", "", name)) for name in families}
    for role, pattern in (("other_action", f"{_PARTNERS_MOVE}|{_OTHER}"), ("action", f".*{_MOVE}")):
        for name, word in words.items():
            if role not in wide and name not in wide.values() and re.fullmatch(pattern, word):
                wide[role] = name
    return wide
