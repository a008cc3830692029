"""The report on Ioannou and Romero, made from saved tables alone."""

from collections.abc import Iterator, Mapping
from dataclasses import astuple
from functools import partial
from pathlib import Path

import pandas as pd

from axelrod_ewa.games import PAPER_GAMES, game_title
from axelrod_ewa.papers.claims import Claim, Estimate, Range
from axelrod_ewa.papers.ioannou_romero import figures, plan
from axelrod_ewa.papers.ioannou_romero.claims import DILEMMA, all_claims, estimate
from axelrod_ewa.papers.ioannou_romero.data import (
    TABLES,
    People,
    StudyTables,
    settings_of,
    with_people,
)
from axelrod_ewa.papers.ioannou_romero.introduction import introduction
from axelrod_ewa.papers.report import Section, load_data, write_report
from axelrod_ewa.runs.files import PathLike

_MODELS = {"actions": "Actions", "machines": "26 machines"}


def report_from(folder: PathLike, people: People | None = None) -> tuple[Path, list[Claim]]:
    """Write the report and figures beside the tables in ``folder``. Returns it, and its claims."""
    data = with_people(load_data(folder, TABLES), people or {})
    claims = all_claims(data)
    sections = [*_main_figures(data), *_appendix(data), *_decay(data), *_further_studies(data)]
    return write_report(folder, introduction(settings_of(data)), claims, sections), claims


def _main_figures(data: StudyTables) -> Iterator[Section]:
    yield Section(
        "figure-3",
        "Figure 3: the 26 machines",
        "A state shows the move played in it, and an arrow the opponent's move that takes it. A "
        "double ring is a sink. The numbering is reconstructed from what the text says of each "
        "number. A code gives the first move, then the replies to CC, CD, DC and DD.",
        figures.the_26_machines,
    )
    for number, game in enumerate(PAPER_GAMES, 4):
        yield Section(
            f"figure-{number}",
            f"Figure {number}: {game_title(game)}",
            "How often each pair of machines met; each machine's chance of being chosen; pairs' "
            "final payoffs over the feasible set; and the mean payoff. A bubble's area is a share.",
            partial(figures.one_game, data, game),
        )
    has_people = (data["final_payoffs"].study == "people").any()
    studies = _MODELS | ({"people": "People"} if has_people else {})
    yield Section(
        "figure-8",
        "Figure 8: the action model beside the machine model",
        "We do not have the paper's human data (Mathevet and Romero, 2012), so its claim that the "
        "machine model fits people is not checked here. The claims about the action model use "
        "the outcomes that the text reports for people. "
        + (
            "The last row is from the file given with --plays: payoffs over the last 10 periods."
            if has_people
            else "The option --plays adds your own data."
        ),
        partial(figures.studies_side_by_side, data, studies),
        _payoff_table(data, _MODELS),
    )


def _appendix(data: StudyTables) -> Iterator[Section]:
    yield Section(
        "figure-9",
        "Figure 9: complexity",
        "R counts distinct state-to-state edges. The text identifies only machine 7, Tit-for-Tat, "
        "among the figure's four machines; the other three are our choice.",
        figures.complexity,
    )
    larger = {"228 machines": "228 machines", "1054 machines": "1,054 machines"}
    yield Section(
        "figure-10",
        "Figure 10: larger sets of machines",
        "The 228 machines of complexity up to 4, and the 1,054 of up to three states, which the "
        "authors could not afford to simulate. One of their paragraphs miscounts these as 1,024.",
        partial(figures.studies_side_by_side, data, larger),
        _payoff_table(data, {"machines": "26 machines", **larger}),
    )
    yield Section(
        "figure-11",
        "Figure 11: McKelvey and Palfrey's payoffs",
        "The two games whose payoffs survive in the text. R, S, T, P are 3, 18, 6, 3 in the Battle "
        "of the Sexes, and 5, 2, 6, 1 in Chicken. The paper leaves this section unfinished.",
        partial(figures.studies_side_by_side, data, _MODELS, list(plan.FIGURE_11_GAMES.values())),
    )
    one_cluster = f"over {settings_of(data).cluster_length} turns"
    for horizon, over in zip(plan.READINGS, (one_cluster, "in the long run"), strict=True):
        yield Section(
            f"figure-12-{horizon}",
            f"Figure 12: best responses {over}",
            f"Best responses among the 26 machines, by their exact mean payoffs {over}.",
            partial(figures.equilibria, data, horizon),
        )
    yield Section(
        "sensitivity",
        "Footnote 11: sensitivity",
        "Final payoffs at each λ that the paper tried. Bands are 95% intervals, here and below.",
        partial(figures.sensitivity, data),
    )


def _decay(data: StudyTables) -> Iterator[Section]:
    if not (data["measures"].study == "no decay").any():  # as in the folders of version 0.1
        return
    studies = {"machines": "Decay towards 0", "no decay": "No decay"}
    decaying, kept = (estimate(data, study, DILEMMA, "CC") for study in studies)
    conclusion = {
        "holds": "So most of the cooperation depends on that decay.",
        "fails": "So most of the cooperation does not depend on that decay.",
        "unclear": "These runs cannot tell whether most of it depends on that decay.",
    }[Range(low=0).verdict(Estimate(*(end / 2 for end in astuple(decaying))) - kept)]
    yield Section(
        "decay",
        "Extension: attractions that do not decay",
        "In the paper's rule, the attraction of a machine that would have done worse decays "
        "towards 0, whatever it would have earned. Mutual cooperation in the Prisoner's Dilemma "
        f"then takes up {decaying} of the final turns. If such attractions stay as they are "
        f'(unattended="keep"), it takes up {kept}. {conclusion}',
        table=_payoff_table(data, studies),
    )


def _further_studies(data: StudyTables) -> Iterator[Section]:
    settings = settings_of(data)
    learners = {
        "machines": f"EWA-lite, {settings.forgone} forgone payoffs",
        "other reading": f"EWA-lite, {settings.other_reading} forgone payoffs",
        "baseline": "Reinforcement, after random matching",
        "unpractised baseline": "Reinforcement, from the start",
    }
    yield Section(
        "baseline",
        "The baseline: reinforcement in a population",
        f"After the paper's outline of Hanaki, Sethi, Erev and Peterhansl (2005): "
        f"{plan.BASELINE_SIZE:,} learners meet a new partner in each cluster for "
        f"{plan.BASELINE_CLUSTERS * settings.cluster_length:,} turns, then play in fixed pairs. "
        f"The rest is our choice. The attraction of the machine just played moves "
        f"{plan.BASELINE_STEP:g} of the way to its payoff, and the others stay as they are. "
        "Machines, initial attractions, clusters and λ are as above, and there are "
        f"{settings.repetitions} independent populations. As the rule is partly ours, it gets no "
        "verdict.",
        partial(figures.learning_speeds, data, learners),
        _payoff_table(data, learners),
    )
    yield Section(
        "baseline-payoffs",
        "The baseline's final payoffs",
        "Where the fixed pairs end, after the population's random matching.",
        partial(figures.studies_side_by_side, data, {"baseline": "Reinforcement"}),
    )
    yield Section(
        "errors",
        "Extension: noise",
        "Noise is the chance that a move comes out as the other one. Often no machine is then "
        "consistent with a cluster, and a learner believes equally in those with the fewest "
        "mismatches.",
        partial(figures.errors, data),
    )
    yield Section(
        "unequal-populations",
        "Extension: two populations with unequal payoffs",
        f"Two populations of {plan.UNEQUAL_SIZE} EWA-lite learners, one for each seat, are matched "
        f"afresh in each cluster for {settings.turns:,} turns, in {settings.repetitions} "
        "independent runs. The column's payoffs are multiplied by a factor. Its preferences stay "
        "the same, but its choices are sharper, as if its λ were multiplied by that factor.",
        partial(figures.unequal_populations, data),
    )


def _payoff_table(data: StudyTables, studies: Mapping[str, str]) -> pd.DataFrame:
    columns = {
        game_title(game): [str(estimate(data, study, game, "payoff")) for study in studies]
        for game in PAPER_GAMES
    }
    return pd.DataFrame({"Final payoff [95% interval]": list(studies.values()), **columns})
