"""Which strategies evolution favours. It prints the tables of docs/findings/selection.md.

Usage: python tournaments/evolution.py FOLDER [classics] [machines] [knight]
Payoffs are kept in the folder, so the same command resumes.
"""

import argparse
from pathlib import Path

import numpy as np
import pandas as pd

import axelrod_ewa as ewa
from axelrod_ewa.games import PAPER_GAMES, game_title
from axelrod_ewa.plots.style import panels, save_figure
from axelrod_ewa.runs.importing import quick_axelrod_import

with quick_axelrod_import():
    import axelrod as axl

LEARNERS = ("EWALite", "ActionEWALite", "QLearner")
TRAINED = ("EvolutionaryFSM", "ReinforcementFSM")
SIZE = 20

# Knight, Harper, Glynatsi and Campbell (2018): the 162 of their 164 strategies that Axelrod still
# has, and the three leaders of three of their rankings, by measure and size of population.
KNIGHT_PLAYERS = """
    ALLCorALLD APavlov2006 APavlov2011 Adaptive AdaptiveTitForTat Aggravater Alternator
    AlternatorHunter AntiCycler AntiTitForTat Appeaser ArrogantQLearner AverageCopier
    BetterAndBetter Bully Calculator CautiousQLearner CollectiveStrategy ContriteTitForTat
    Cooperator CooperatorHunter CycleHunter CyclerCCCCCD CyclerCCCD CyclerCCCDCD CyclerCCD CyclerDC
    CyclerDDC Defector DefectorHunter Desperate Doubler EasyGo EventualCycleHunter EvolvedANN
    EvolvedANN5 EvolvedANNNoise05 EvolvedFSM16 EvolvedFSM16Noise05 EvolvedFSM4 EvolvedHMM5
    EvolvedLookerUp1_1_1 EvolvedLookerUp2_2_2 FirmButFair FirstByDavis FirstByFeld FirstByGrofman
    FirstByJoss FirstByNydegger FirstByShubik FirstByTullock FoolMeOnce ForgetfulFoolMeOnce
    ForgetfulGrudger Forgiver ForgivingTitForTat Fortress3 Fortress4 GTFT GeneralSoftGrudger
    GoByMajority GoByMajority10 GoByMajority20 GoByMajority40 GoByMajority5 Golden Gradual
    GradualKiller Grudger GrudgerAlternator Grumpy Handshake HardGoByMajority HardGoByMajority10
    HardGoByMajority20 HardGoByMajority40 HardGoByMajority5 HardProber HardTitFor2Tats HardTitForTat
    HesitantQLearner Hopeless Inverse InversePunisher LevelPunisher LimitedRetaliate
    LimitedRetaliate2 LimitedRetaliate3 MEM2 MathConstantHunter MetaHunter MetaHunterAggressive
    NaiveProber Negation NiceAverageCopier OmegaTFT OnceBitten OppositeGrudger PSOGambler1_1_1
    PSOGambler2_2_2 PSOGambler2_2_2_Noise05 PSOGamblerMem1 Pi Predator Prober Prober2 Prober3
    Prober4 Pun1 Punisher Raider Random RandomHunter RemorsefulProber Resurrection Retaliate
    Retaliate2 Retaliate3 RevisedDowning Ripoff RiskyQLearner SecondByEatherley SecondByTester
    SelfSteem ShortMem SlowTitForTwoTats2 SneakyTitForTat SoftGrudger SoftJoss SolutionB1 SolutionB5
    SpitefulTitForTat StochasticCooperator StochasticWSLS SuspiciousTitForTat TF1 TF2 TF3 ThueMorse
    ThueMorseInverse Thumper TitFor2Tats TitForTat TrickyCooperator TrickyDefector TwoTitsForTat
    VeryBad Willing WinShiftLoseStay WinStayLoseShift Winner12 Winner21 WorseAndWorse WorseAndWorse2
    WorseAndWorse3 ZDExtort2 ZDExtort2v2 ZDExtort4 ZDGTFT2 ZDGen2 ZDSet2 e
"""
KNIGHT_LEADERS = {
    ("invades", 2): {"CollectiveStrategy": 0.6651, "Defector": 0.6496, "Aggravater": 0.6328},
    ("invades", 7): {"EvolvedFSM16": 0.2523, "PSOGambler2_2_2": 0.2467, "FoolMeOnce": 0.2459},
    ("resists", 7): {"CollectiveStrategy": 0.9765, "TF1": 0.9714, "TF2": 0.9677},
}


def kept_matrix(path: Path, players: list, **settings) -> ewa.PayoffMatrix:
    matrix = ewa.payoff_matrix(players, seed=0, checkpoint=path, **settings)
    matrix.save(path.with_suffix(".npz"))
    return matrix


def show(title: str, rows: list[dict], path: Path) -> None:
    table = pd.DataFrame(rows)
    table.to_csv(path, index=False)
    print(title, table.to_string(index=False, float_format="{:.4g}".format), "", sep="\n")


def classics(folder: Path) -> None:
    """One mutant among residents of each classic, and the reverse. Neutral is 1."""
    rows, (figure, axes) = [], panels(2, 2, (6.4, 5))
    for turns in (200, 1000):
        for game, ax in zip(PAPER_GAMES, axes, strict=True):
            ours = [*LEARNERS, *(f"{name}:{game}" for name in TRAINED)]
            settings = {"game": game, "turns": turns, "repetitions": 1000}
            played = kept_matrix(folder / f"{game}-{turns}", [*ours, "classics"], **settings)
            names = [name.partition(":")[0] for name in played.names]
            spread = {"errors": played.errors, "covariances": played.covariances}
            matrix = ewa.PayoffMatrix(
                played.values, names=names, **spread, settings=played.settings
            )
            chances = (SIZE * matrix.fixation_intervals(SIZE)).round(9)
            time, field = matrix.stationary(SIZE, selection=1), names[len(ours) :]
            for name in names[: len(ours)]:
                attack = chances.xs(name, level="mutant").loc[field]
                defence = chances.xs(name, level="resident").loc[field]
                rows.append(
                    {
                        "turns": turns,
                        "game": game,
                        "player": name,
                        "invades": attack.fixation.mean(),
                        "classics_invaded": (attack.low > 1).sum(),
                        "is_invaded": defence.fixation.mean(),
                        "classics_invading": (defence.low > 1).sum(),
                        "invades_tit_for_tat": attack.fixation["Tit For Tat"],
                        "time": time[name],
                        "widest_margin": max((e.high - e.low).max() for e in (attack, defence)) / 2,
                    }
                )
            if turns == 1000:
                matrix.plot_invasions(SIZE, selection=1, shown=6, ax=ax).set_title(game_title(game))
    show(f"Against the classics, in a population of {SIZE}", rows, folder / "classics.csv")
    save_figure(figure, folder / "invasions")


def machines(folder: Path) -> None:
    """Rare mutation, in matches as long as a cluster, beside what EWA-lite learns."""

    def leaders(shares: pd.Series) -> str:
        return ", ".join(f"{name} {share:.1%}" for name, share in shares.nlargest(3).items())

    rows = []
    for states in (2, 3):
        candidates = ewa.all_machines(states)
        for game in PAPER_GAMES:
            run = ewa.simulate(game, ewa.LearningRule(candidates), pairs=2000, seed=0)
            choices = np.mean([seat[-10:] for seat in run.choice_probabilities], axis=(0, 1))
            matrix = ewa.payoff_matrix(candidates, game, turns=20)
            learnt = pd.Series(choices, matrix.names)
            for selection in (0.1, 1):
                evolved = matrix.stationary(100, selection)
                rows.append(
                    {
                        "machines": len(candidates),
                        "game": game,
                        "selection": selection,
                        "overlap": np.minimum(evolved, learnt).sum(),
                        "overlap_with_uniform": np.minimum(evolved, 1 / len(evolved)).sum(),
                        "evolved_payoff": evolved @ np.diag(matrix.values),
                        "learnt_payoff": run.final_payoffs(200).mean(),
                        "evolved": leaders(evolved),
                        "learnt": leaders(learnt),
                    }
                )
    show("Machines, in a population of 100", rows, folder / "machines.csv")


def knight(folder: Path) -> None:
    """Means over opponents: one mutant's chance of taking over, or the residents' of surviving."""
    names = KNIGHT_PLAYERS.split()
    players = [getattr(axl, name)() for name in names]
    matrix = kept_matrix(folder / "knight", players, names=names, repetitions=20)
    rows = []
    for (measure, size), published in KNIGHT_LEADERS.items():
        chances = matrix.fixation(size).mask(np.eye(len(names), dtype=bool))
        means = chances.mean(axis=1) if measure == "invades" else 1 - chances.mean(axis=0)
        ranks = means.rank(ascending=False).astype(int)
        rows += [
            {"measure": measure, "size": size, "strategy": name, "published": chance}
            | {"ours": means[name], "our_rank": ranks[name]}
            for name, chance in published.items()
        ]
    show("Beside Knight and others", rows, folder / "knight.csv")


if __name__ == "__main__":
    parts = {part.__name__: part for part in (classics, machines, knight)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("parts", nargs="*", help=f"any of {', '.join(parts)}; by default, all")
    arguments = parser.parse_args()
    if unknown := set(arguments.parts) - set(parts):
        parser.error(f"there is no part called {unknown.pop()}")
    arguments.folder.mkdir(parents=True, exist_ok=True)
    for name in arguments.parts or parts:
        parts[name](arguments.folder)
