"""``axelrod-ewa inspect``."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from cyclopts import Parameter

from axelrod_ewa.cli.options import DEFAULT_OUTPUT, Output

if TYPE_CHECKING:
    from axelrod_ewa.explanation.explanation import Explanation
    from axelrod_ewa.machines.machine import Machine

# A strategy that counts turns is a machine only up to some length.
_AXELRODS_TURNS = 200


def inspect(
    machine: str,
    /,
    *,
    minimised: Annotated[bool, Parameter(negative="")] = False,
    opponent: str | None = None,
    field: Annotated[tuple[str, ...] | None, Parameter(consume_multiple=True, negative="")] = None,
    game: str = "axelrod",
    turns: int | None = None,
    prob_end: float | None = None,
    noise: float = 0.0,
    output: Output = DEFAULT_OUTPUT,
) -> None:
    """Describe and explain a machine. With --out, also save both, and their diagrams.

    Parameters
    ----------
    machine
        A saved file, or a strategy's name: 12, Grim, C:CDDD, TF2T, EvolvedFSM16, EvolutionaryFSM
        or ReinforcementFSM:chicken.
    minimised
        Describe the smallest machine that plays the same.
    opponent
        Another strategy, or a random player's chance of defecting (0.65), for exact payoffs.
    field
        The strategies, or fields such as short-run, that show which states matter; by default,
        the 26 two-state machines.
    game
        A game's name, or R,S,T,P. The machine has the row.
    turns
        The length of the match. Without this or --prob-end, payoffs against --opponent
        are long-run means. The explanation is for 200 turns unless this is given.
    prob_end
        The chance that the match ends after each turn.
    noise
        The chance that each move comes out as its opposite.
    """
    from axelrod_ewa.cli.machine_facts import as_text, facts_of, match_facts
    from axelrod_ewa.games import as_payoffs
    from axelrod_ewa.machines.named import refuse_namesakes_spelling
    from axelrod_ewa.match_settings import MatchSettings
    from axelrod_ewa.strategies.resolution import as_machine

    match = {"game": as_payoffs(game).name, "turns": turns, "prob_end": prob_end, "noise": noise}
    only_described = opponent is None and turns is None and prob_end is None
    refuse_namesakes_spelling(machine)
    found = as_machine(
        machine,
        MatchSettings.of(game, _AXELRODS_TURNS if only_described else turns, prob_end, noise),
    )
    found = found.minimised() if minimised else found
    facts = facts_of(found)
    if opponent is not None:
        results = match_facts(found, opponent, match)
        facts["match"] = {"opponent": opponent, **match, **results}
    try:
        explanation = found.explain(
            field, game=game, turns=turns or _AXELRODS_TURNS, noise=noise, seat="row"
        )
    except ValueError as reason:
        if field is not None:
            raise
        # A match or a machine that is too large to explain can still be described.
        explanation, facts["not_explained"] = None, str(reason)
    if output.out:
        explained = {"game": match["game"], "turns": turns, "noise": noise, "field": field}
        folder = output.folder(
            "inspect", {"machine": found.fingerprint, "name": found.name} | explained
        )
        facts["files"] = _save(found, explanation, folder)
    data = facts | {"explanation": explanation and explanation.to_dict()}
    output.show(as_text(found, facts, explanation), data)


def _save(machine: Machine, explanation: Explanation | None, folder: Path) -> list[Path]:
    from axelrod_ewa.plots.graph import MAX_DRAWN_STATES
    from axelrod_ewa.plots.style import save_plot
    from axelrod_ewa.runs.files import save_text

    files = [folder / "machine.json", folder / "machine.dot"]
    machine.save(files[0])
    save_text(files[1], machine.to_dot())
    if machine.n_states <= MAX_DRAWN_STATES:
        files += save_plot(machine.plot, folder / "machine")
    if explanation:
        files.append(folder / "explanation.npz")
        explanation.save(files[-1])
        files += save_plot(explanation.plot, folder / "key-states")
    return files
