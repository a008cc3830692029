"""Invented files in the layouts that laboratories use, and what was played in them."""

from pathlib import Path

import pandas as pd

LAYOUTS = Path(__file__).with_name("layouts")
BASE = ["CCDC", "CDCC", "DDCD", "CCDD"]
WIDE = ["CCC", "CCD", "CDC", "CDD", "DCC", "DCD", "DDC", "DDD", "CCC", "CCD"]
PAIRED = {"subject": "id", "group": "pair", "period": "round", "action": "choice"}
SPACED = {"subject": "Subj", "period": "Round", "action": "Own Move", "cooperate": 0}
R = {"subject": "id", "partner": "oid", "period": "round", "action": "coop", "cooperate": 1}
STATA = {"subject": "id", "supergame": "match", "action": "coop", "other_action": "ocoop"}
LISTED = {"subject": "left", "action": "left_moves", "cooperate": "Share"}
LISTED |= {"other_subject": "right", "other_action": "right_moves"}
ZTREE = {"action": "Choice", "cooperate": 1}
OTREE = {"action": "player.cooperate", "cooperate": 1}


def moves(plays, column="action"):
    """Each subject's moves, in the order in which the estimators take them."""
    key = [name for name in ("treatment", "session", "subject") if name in plays]
    rows = plays.sort_values([*key, "supergame", "period"])
    text = rows[column].astype(object).fillna("?")
    return list(text.groupby([rows[name] for name in key]).agg("".join))


def layout(name):
    return pd.read_csv(LAYOUTS / name)


def base():
    return layout("game_contradicts_payoff.csv").replace({"in": "C", "out": "D"})
