"""What ``axelrod-ewa fit`` saves and prints. Each part is saved as soon as it is known."""

from pathlib import Path
from typing import Any

import pandas as pd
from matplotlib.figure import Figure

from axelrod_ewa.checks import InputError
from axelrod_ewa.lab.estimation.comparison_result import Comparison
from axelrod_ewa.lab.estimation.fit_result import Fit
from axelrod_ewa.lab.estimation.mixture.by_group import FrequenciesByGroup, ties_by_group
from axelrod_ewa.lab.estimation.pairing import partners, supergame_records
from axelrod_ewa.lab.reading.histories import as_histories
from axelrod_ewa.lab.reading.matching import present
from axelrod_ewa.lab.reading.tidying import COLUMNS
from axelrod_ewa.plots.human_play import comparison_size, held_out_size, shares_size
from axelrod_ewa.plots.style import save_figure
from axelrod_ewa.runs.files import save_table


class FitReport:
    def __init__(self, folder: Path, file: str, choices: int, with_subjects: bool) -> None:
        self._with_subjects = with_subjects
        self._folder, self._tables = folder, dict[str, pd.DataFrame]()
        self._paragraphs = [f"{file}: {choices:,} choices"]

    def add_frequencies(self, estimates: FrequenciesByGroup, parameters: pd.DataFrame) -> None:
        estimates.save(self._folder / "frequencies.npz", with_subjects=self._with_subjects)
        self._save("shares", parameters)
        self._save("mixtures", estimates.summary)
        if self._with_subjects:
            posteriors = pd.concat(each.posterior for each in estimates.values())
            save_table(self._folder / "posteriors.csv", posteriors.reset_index())
        unused = [
            (treatment, name)
            for treatment, each in estimates.items()
            for name in each.shares.index[each.shares < 0.0005]
        ]
        used = parameters.drop(unused).dropna(subset="estimate").round(3)
        self._paragraphs.append(
            f"Strategy frequencies above 0, with 95% intervals\n{used.to_string()}"
        )
        self._paragraphs += [f"{tie}." for tie in ties_by_group(estimates)]
        self._paragraphs.append(estimates.summary.round(3).to_string())
        if len(estimates) > 1:
            self._paragraphs.append(
                f"All treatments: log-likelihood {estimates.log_likelihood:.3f} with "
                f"{estimates.free_parameters} parameters, AIC {estimates.aic:.3f}, "
                f"BIC {estimates.bic:.3f}, ICL {estimates.icl:.3f}"
            )
        self._add_coefficients(estimates)
        figure = Figure(
            shares_size([each.shares for each in estimates.values()]), layout="constrained"
        )
        save_figure(estimates.plot(figure, parameters), self._folder / "shares")

    def add_test(self, test: pd.DataFrame) -> None:
        self._save("tests", test)
        used = test[test.chi_square >= 0.0005].round(3)
        self._paragraphs.append(f"Test of the mixture's fit\n{used.to_string()}")

    def add_simulated(self, plays: pd.DataFrame) -> None:
        save_table(
            self._folder / "simulated.csv", plays if self._with_subjects else _renumbered(plays)
        )

    def add_comparison(self, comparison: Comparison) -> None:
        comparison.save(self._folder / "comparison.npz", with_subjects=self._with_subjects)
        self._save("distances", comparison.distances)
        games = "; ".join(f"{name}: {game.name}" for name, game in comparison.games.items())
        self._paragraphs.append(
            f"Distance from the subjects' final payoffs ({games})\n{comparison}"
        )
        columns = len(next(iter(comparison.payoffs.values())))
        figure = Figure(comparison_size(len(comparison.games), columns), layout="constrained")
        save_figure(comparison.plot(figure), self._folder / "comparison")

    def add_fit(self, fit: Fit) -> None:
        fit.save(self._folder / "fit.npz")
        self._save("estimates", fit.estimates)
        self._save("scores", fit.scores)
        self._paragraphs.append(f"Learning rules, with 95% intervals\n{fit}")
        figure = Figure(held_out_size(len(fit.scores)), layout="constrained")
        fit.plot(figure.add_subplot())
        save_figure(figure, self._folder / "held-out")

    def text(self) -> str:
        return "\n\n".join([*self._paragraphs, f"Saved in {self._folder}"])

    def data(self) -> dict[str, Any]:
        tables = {name: table.to_dict("records") for name, table in self._tables.items()}
        return {"folder": self._folder, **tables}

    def _add_coefficients(self, estimates: FrequenciesByGroup) -> None:
        tables = {
            treatment: pd.DataFrame(
                {"estimate": each.coefficients.stack(), "error": each.coefficient_errors.stack()}
            )
            for treatment, each in estimates.items()
            if each.coefficients is not None and each.coefficient_errors is not None
        }
        if tables:
            self._save(
                "coefficients", pd.concat(tables, names=["treatment", "strategy", "covariate"])
            )

    def _save(self, name: str, table: pd.DataFrame) -> None:
        self._tables[name] = table.reset_index()
        save_table(self._folder / f"{name}.csv", self._tables[name])


def check_all_paired(plays: pd.DataFrame) -> None:
    if (supergame_records(as_histories(plays)).pair.value_counts() < 2).any():
        raise InputError(
            "some partners have no rows, so --simulate would save their real moves; "
            "to allow that, add --with-subjects"
        )


def _renumbered(plays: pd.DataFrame) -> pd.DataFrame:
    """Simulated plays without the real subjects' ids and covariates."""
    histories = as_histories(plays)
    rows = histories.rows.assign(subject=histories.subject + 1)
    if "partner" in rows:
        rows["partner"] = partners(histories) + 1
    if "session" in rows:
        rows["session"] = pd.factorize(rows.session)[0] + 1
    return rows[present(rows, *COLUMNS)]
