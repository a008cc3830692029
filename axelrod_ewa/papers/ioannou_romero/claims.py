"""The paper's claims. Where it gives words and no figure, the range is our reading of them."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

import pandas as pd

from axelrod_ewa.games import PAPER_GAMES, game_title
from axelrod_ewa.machines.enumeration import all_machines
from axelrod_ewa.machines.named import named_machine
from axelrod_ewa.papers.claims import Claim, Estimate, Range
from axelrod_ewa.papers.ioannou_romero.data import StudyTables, select, settings_of
from axelrod_ewa.papers.ioannou_romero.equilibria import OPENING_TURNS
from axelrod_ewa.papers.ioannou_romero.measures import COOPERATORS, NEAR
from axelrod_ewa.papers.ioannou_romero.plan import READINGS, SENSITIVITIES, SETTLING_TURN

DILEMMA, SEXES, STAG_HUNT, CHICKEN = PAPER_GAMES
NEARLY_ALL, MOST, A_MASS, SOME = (Range(low=share) for share in (0.99, 0.5, 0.1, 0.01))
HARDLY_ANY, AHEAD, NONE = Range(high=0.05), Range(low=0), Range(0, 0)
VERY_CLOSE = 0.1

_SOURCES = [*(f"Figure {n}" for n in range(3, 11)), "Footnote 11", "Section 5", "Appendix"]
_MAIN_RESULTS = {
    "Figure 4": "Prisoner's Dilemma: learners come to cooperate.",
    "Figure 5": "Battle of the Sexes: many pairs learn to take turns, and payoffs approach 3.",
    "Figure 6": "Stag Hunt: most pairs reach the better equilibrium.",
    "Figure 7": "Chicken: most pairs settle on both giving way.",
    "Figure 8": "Learning over single actions finds these outcomes in the Stag Hunt alone.",
    "Figure 10": "A larger set of machines gives the same trends.",
    "Footnote 11": "The results do not depend much on the sensitivity λ.",
}
_MEASURES = {
    "payoff": "Final payoff",
    "first payoff": "Payoff in the first cluster",
    "cooperators": "Their share of final choices",
    "lead of Grim pair": "Its lead in share over the next pair",
    "lead of 1 and 21": "Their lead in share over any other",
    "rarer of 2 and 22": "The rarer one's share of final choices",
}
# Each figure's claims: the game, the statement, the measure, and the range that the words allow.
_FIGURES = {
    "Figure 4": [
        (DILEMMA, "Grim against Grim is the commonest pair", "lead of Grim pair", AHEAD),
        (DILEMMA, "only machines 1, 5, 7, 10 and 12 survive", "cooperators", NEARLY_ALL),
        (DILEMMA, "essentially all cooperate", "near (3, 3)", NEARLY_ALL),
        (DILEMMA, "payoffs start around 2.5", "first payoff", Range(2.5 - NEAR, 2.5 + NEAR)),
        (DILEMMA, "payoffs rise towards 3", "payoff", Range(low=3 - NEAR)),
    ],
    "Figure 5": [
        (SEXES, "there are masses at (2, 4) and (4, 2)", "near (2, 4)", A_MASS),
        (SEXES, "there is a mass at (3, 3)", "near (3, 3)", A_MASS),
        (SEXES, "payoffs converge very close to 3", "payoff", Range(low=3 - VERY_CLOSE)),
        (SEXES, "machines 1 and 21 are the likeliest", "lead of 1 and 21", AHEAD),
    ],
    "Figure 6": [
        (STAG_HUNT, "pairs converge to (3, 3)", "near (3, 3)", MOST),
        (STAG_HUNT, "far fewer end at (2, 2)", "near (2, 2)", Range(0.01, 0.25)),
        (STAG_HUNT, "payoffs converge to just under 3", "payoff", Range(3 - NEAR, 3)),
    ],
    "Figure 7": [
        (CHICKEN, "a large share end at (3, 3)", "near (3, 3)", MOST),
        (CHICKEN, "payoffs converge to just under 3", "payoff", Range(3 - NEAR, 3)),
        (CHICKEN, "machines 2 and 22 also occur", "rarer of 2 and 22", SOME),
    ],
}
_ACTION_MODEL = [
    (DILEMMA, "the action model misses cooperation", "near (3, 3)", HARDLY_ANY),
    (SEXES, "the action model misses alternation", "near (3, 3)", HARDLY_ANY),
    (STAG_HUNT, "the action model finds (3, 3)", "near (3, 3)", MOST),
    (CHICKEN, "the action model misses conciliation", "near (3, 3)", HARDLY_ANY),
]


def all_claims(data: StudyTables) -> list[Claim]:
    simulated = [
        _simulated(data, source, "machines", *row)
        for source, rows in _FIGURES.items()
        for row in rows
    ]
    simulated += [_simulated(data, "Figure 8", "actions", *row) for row in _ACTION_MODEL]
    sensitivity = _sensitivity(data, "Results are insensitive to λ, from 1 to 50", SENSITIVITIES)
    main = [*simulated, sensitivity, *_more_machines(data)]
    claims = [replace(claim, main_result=_MAIN_RESULTS[claim.source]) for claim in main]
    narrowed = _sensitivity(data, "The same, narrowed by us to λ from 3", SENSITIVITIES[2:])
    claims += [narrowed, *_readings(data), *_counts(data), *_equilibria(data)]
    return sorted(claims, key=lambda claim: _SOURCES.index(claim.source))


def estimate(data: StudyTables, study: str, game: str, measure: str, level: float = 0) -> Estimate:
    rows = select(data["measures"], study=study, game=game, measure=measure, level=level)
    return Estimate(*rows[["value", "low", "high"]].iloc[0])


def _simulated(
    data: StudyTables,
    source: str,
    study: str,
    game: str,
    statement: str,
    measure: str,
    paper: Range,
) -> Claim:
    described = _MEASURES.get(measure, f"Share of pairs {measure}")
    ours = estimate(data, study, game, measure)
    return Claim(source, f"{game_title(game)}: {statement}", described, paper, ours)


def _largest(estimates: Iterable[Estimate]) -> Estimate:
    return max(estimates, key=lambda each: abs(each.value))


def _readings(data: StudyTables) -> Iterator[Claim]:
    """The claims that turn on how forgone payoffs are read."""
    settings = settings_of(data)
    statement = f"machines 1 and 21 are the likeliest ({settings.other_reading} forgone payoffs)"
    yield _simulated(data, "Figure 5", "other reading", SEXES, statement, "lead of 1 and 21", AHEAD)
    for study, reading in ("machines", settings.forgone), ("other reading", settings.other_reading):
        yield Claim(
            "Section 5",
            f"Little changes after turn {SETTLING_TURN} ({reading} forgone payoffs)",
            "Largest later change in a game's payoff",
            Range(-VERY_CLOSE, VERY_CLOSE),
            _largest(estimate(data, study, game, "late change") for game in PAPER_GAMES),
        )


def _change(data: StudyTables, study: str, game: str, level: float = 0) -> Estimate:
    """A study's final payoff, less that of the paper's main study."""
    return estimate(data, study, game, "payoff", level) - estimate(data, "machines", game, "payoff")


def _sensitivity(data: StudyTables, statement: str, levels: Sequence[float]) -> Claim:
    changes = (_change(data, "sensitivity", game, each) for game in PAPER_GAMES for each in levels)
    measure = "Largest change in a final payoff"
    return Claim("Footnote 11", statement, measure, Range(-NEAR, NEAR), _largest(changes))


def _more_machines(data: StudyTables) -> Iterator[Claim]:
    for game in PAPER_GAMES:
        statement = f"{game_title(game)}: 228 machines keep the trend"
        ours = _change(data, "228 machines", game)
        yield Claim("Figure 10", statement, "Change in final payoff", Range(-NEAR, NEAR), ours)


def _counts(data: StudyTables) -> Iterator[Claim]:
    pairs = select(data["equilibria"], game=SEXES, horizon=READINGS[0])
    for source, statement, count, ours in (
        ("Figure 3", "Machines of up to two states", 26, len(all_machines(2))),
        ("Figure 5", "Pairs that alternate, from the first turn", 32, len(_alternating(pairs))),
        ("Appendix", "Machines of complexity up to 4", 228, len(all_machines(4, 4))),
        ("Appendix", "Machines of up to three states", 1054, len(all_machines(3))),
    ):
        yield Claim(source, statement, "Count", Range(count, count), Estimate.exact(ours))
    simplest = min(each.complexity for each in all_machines(3) if each.n_states == 3)
    yield Claim(
        "Figure 9",
        "Machine 7 is more complex than a machine of three states",
        "Its complexity, less the simplest one's",
        Range(low=1),
        Estimate.exact(named_machine(7).complexity - simplest),
    )


def _alternating(pairs: pd.DataFrame) -> pd.DataFrame:
    paths = [" ".join(turns * (OPENING_TURNS // 2)) for turns in (["CD", "DC"], ["DC", "CD"])]
    return pairs[pairs.opening.isin(paths)]


def _equilibria(data: StudyTables) -> Iterator[Claim]:
    """The paper does not say over how many turns machines are compared, so both are tried."""
    length = settings_of(data).cluster_length
    for horizon, over in zip(READINGS, (f"T = {length}", "long run"), strict=True):
        dilemma, sexes, _, chicken = (
            select(data["equilibria"], game=game, horizon=horizon) for game in PAPER_GAMES
        )
        machines = ["row_machine", "column_machine"]
        survivors = dilemma[dilemma[machines].isin(COOPERATORS[1:]).all(axis=1)]
        conciliating = select(chicken, opening=" ".join(["CC"] * OPENING_TURNS))
        all_d_and_22 = select(chicken, row_machine=2, column_machine=22)
        for game, statement, pairs, is_nash in (
            (DILEMMA, "pairs of survivors other than machine 1 are Nash", survivors, True),
            (SEXES, "alternating pairs are Nash", _alternating(sexes), True),
            (SEXES, "machine 21 is in no Nash pair", select(sexes, row_machine=21), False),
            (CHICKEN, "pairs that always cooperate are Nash", conciliating, True),
            (CHICKEN, "machines 2 and 22 are not a Nash pair", all_d_and_22, False),
        ):
            yield Claim(
                "Section 5",
                f"{game_title(game)}: {statement} ({over})",
                f"Exceptions, out of {len(pairs)}",
                NONE,
                Estimate.exact((pairs.is_nash != is_nash).sum()),
            )
        yield Claim(
            "Section 5",
            f"{game_title(STAG_HUNT)}: the pairs that the model picks are Nash ({over})",
            "Their share of final choices",
            NEARLY_ALL,
            estimate(data, "machines", STAG_HUNT, f"Nash, {horizon}"),
        )
