"""The verdicts must follow from the data, so these tests make up data for which they are known."""

import numpy as np
import pandas as pd
import pytest

from axelrod_ewa import Machine
from axelrod_ewa.papers.pipes import measures, report, thesis
from axelrod_ewa.papers.pipes.claims import all_claims
from axelrod_ewa.papers.pipes.data import TrainingRuns
from axelrod_ewa.papers.pipes.figures import tit_for_tat_table
from axelrod_ewa.papers.pipes.introduction import scale_of
from axelrod_ewa.papers.summary import main_results


def made_up(rates, gap):
    """1,000 runs a level, with a sink in this share of them. The last level is Tit-for-Tat."""
    random = np.random.default_rng(0)
    levels = np.repeat([*range(0, 101, 5), np.nan], 1000)
    sinks = (np.arange(1000) < 1000 * np.array(rates)[:, None]).ravel().astype(int)
    fitness = gap * sinks + random.normal(100, 2, len(sinks))
    columns = {"defection": levels, "sinks": sinks, "weight_c": 2.8, "weight_d": 1.9}
    return pd.DataFrame({**columns, "recorded_fitness": fitness, "expected_fitness": fitness})


def claims_of(evolution, reinforcement):
    machine = Machine.moore("C", [[0, 0]])
    return all_claims(TrainingRuns(evolution, reinforcement, reinforcement, machine))


def test_verdicts_turn_when_the_data_do():
    reinforced = made_up([0.1] * 3 + [0.05] * 17 + [0.3, 0.056], -1.3)
    studies = (
        claims_of(made_up([*thesis.FIGURE_5, 0.084], 1), reinforced),
        claims_of(made_up([0.3] * 22, -1), made_up([0.2] * 22, 0)),
    )
    true, false = ([result.verdict for result in main_results(claims)] for claims in studies)
    assert true == ["holds"] * 6
    assert false.count("holds") == 1  # evolution still trains more sinks
    as_told, otherwise = ({each.statement: each.verdict for each in claims} for claims in studies)
    for words in (
        "follow the plotted curve",
        "about one point more",
        "expect that extra point",
        "better for their sinks",
        "evolution seldom",
        "rise dramatically",
        "1.3 points less",
        "reinforcement seldom",
        "reinforcement trains more than",
    ):
        (statement,) = (each for each in as_told if words in each)
        assert (as_told[statement], otherwise[statement]) == ("holds", "fails"), statement


def test_the_reports_conclusions_turn_when_the_data_do(monkeypatch):
    def text_of(rate, luck):
        runs = made_up([rate] * 22, 0).assign(defecting_sinks=0, games=7)
        runs.recorded_fitness += luck
        data = TrainingRuns(runs, runs, runs, Machine.mealy("D", ["DD"], [[0, 0]]))
        monkeypatch.setattr(TrainingRuns, "load", lambda _: data)
        monkeypatch.setattr(report, "write_report", lambda *given: given[-1])
        return " ".join(section.text for section in report.report_from("folder")[0])

    many, chance, none = text_of(0.5, 40), text_of(thesis.CHANCE_SINKS, 0), text_of(0, 0)
    assert "includes luck" in many and "show no luck" in chance
    assert "is above the chance" in many and "cannot be told from" in chance and "is below" in none
    assert "numbers of games: 7." in many and "At no length of training" in chance
    assert "No sinks evolved" in none


def test_counts_of_sinks_have_no_negative_interval():
    runs = made_up([0.001] * 22, 0)
    assert measures.mean_sinks(runs[:10]).low == 0
    runs.loc[0, "sinks"] = 4
    claims = claims_of(runs, runs)
    assert [claim.ours.low for claim in claims if claim.measure == "runs with more"] == [0, 0]


def test_a_few_runs_without_a_sink_do_not_refute_a_small_rate():
    runs = made_up([0] * 22, 0)
    few = runs.groupby("defection", dropna=False).head(20)
    for some, verdict in ((few, "holds"), (runs, "fails")):
        claims = claims_of(made_up([0.3] * 22, 0), some)
        assert [c.verdict for c in claims if "reinforcement seldom" in c.statement] == [verdict]


def test_a_clear_peak_is_found_and_a_plateau_gets_a_wide_interval():
    def peak(shares):
        return shares[:, 1].argmax()

    clear = measures.defection_where(peak, made_up([0.1] * 4 + [0.9] + [0.1] * 17, 0))
    assert (clear.value, clear.low, clear.high) == (20, 20, 20)
    plateau = measures.defection_where(peak, made_up([0.1] * 10 + [0.6] * 5 + [0.1] * 7, 0))
    assert (plateau.low, plateau.high) == (50, 70)


def test_a_gap_on_which_all_runs_agree_has_no_interval():
    runs = measures.against_random(made_up([0.3] * 22, 0))
    runs = runs.assign(recorded_fitness=runs.recorded_fitness.where(runs.defection > 0, 250))

    def gap(some):
        return measures.sink_advantage("recorded_fitness", some)

    points = measures.curve(gap, runs)
    assert points.low.isna().tolist() == [True] + [False] * 20
    assert measures.mean_over_opponents(gap, runs).value == pytest.approx(points.value.mean())
    assert np.isnan(measures.mean_over_opponents(gap, runs[runs.defection == 0]).high)


def test_the_mean_over_opponents_has_the_error_of_the_pooled_runs():
    runs = measures.against_random(made_up([0.3] * 22, 0))
    pooled, mean = (
        measures.mean_sinks(runs),
        measures.mean_over_opponents(measures.mean_sinks, runs),
    )
    assert (mean.low, mean.high) == pytest.approx((pooled.low, pooled.high), abs=1e-4)


@pytest.mark.parametrize(
    ("method", "printed"),
    [
        ("evolution", [0.084, 0.2982, 0.0889, 0.0094]),
        ("reinforcement", [0.056, 0.2385, 0.0569, 0.0075]),
    ],
)
def test_the_thesis_counts_give_its_printed_statistics(method, printed):
    table = tit_for_tat_table(method, made_up([0.1] * 22, 0))
    assert table.Thesis[:4].astype(float).tolist() == printed


def test_only_the_full_scale_is_called_the_thesis_scale():
    assert "own scale" in scale_of(1000, 500_000)
    assert "not the thesis's scale" in scale_of(100, 500_000)
