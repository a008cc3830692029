"""The text that opens the report: the model in plain words, and the terms of the claims."""

from axelrod_ewa.papers.ioannou_romero.measures import NEAR
from axelrod_ewa.papers.ioannou_romero.plan import PAPER_SETTINGS, StudySettings
from axelrod_ewa.papers.report import Introduction
from axelrod_ewa.simulation.result import FINAL_TURNS

_TITLE = "Ioannou and Romero (2012): strategic learning with finite automata"
_MODEL = """\
EWA stands for experience-weighted attraction, a model of how people learn in games. A learner \
keeps a score, called an attraction, for each of its options, and is more likely to choose an \
option the higher its attraction; the sensitivity λ says how much more. It then updates the \
attractions from what it earned and from what the other options would have earned, which are its \
forgone payoffs. EWA-lite is the version that tunes its own memory and attention as it plays.

In this paper the options are whole strategies for the repeated game: the 26 machines, or finite \
automata, of at most two states, such as Tit-for-Tat and Grim. A learner picks a machine, plays it \
for a cluster of turns, infers which machines its partner may have played, and updates. Fixed \
pairs of learners play the Prisoner's Dilemma, the Battle of the Sexes, the Stag Hunt and Chicken. \
The paper compares them with the action model, whose only options are the two single moves."""
_TERMS = f"""\
The paper's actions A and B are C and D here. Payoffs are per turn. “Final” means over the last \
{FINAL_TURNS} turns, and a pair is “near” a point, or its mirror image, if both final payoffs are \
within {NEAR} of it. T is the length of a cluster.

We have the paper's text but not its figures or its human data, so its claim to fit people is not \
checked. Where it gives words and no number, the range in the Paper column is our reading of those \
words. A forgone payoff can be read as the mean over one cluster or as the long-run mean, and the \
claims that turn on this are tried both ways.

Every machine starts with the same attraction. That number cancels in the logit choice of the \
paper's rule, so the paper's 1.5 has no effect on its results."""


def introduction(settings: StudySettings) -> Introduction:
    return Introduction(_TITLE, _MODEL, scale_of(settings), _TERMS)


def scale_of(settings: StudySettings) -> str:
    text = (
        f"Each study has {settings.pairs:,} pairs (the paper has 500) who play {settings.turns:,} "
        f"turns in clusters of {settings.cluster_length}, with λ = {settings.sensitivity:g}, "
        f"{settings.forgone} forgone payoffs and seed {settings.seed}."
    )
    changed = [
        f"--{name.replace('_', '-')} {value}"
        for name, value in PAPER_SETTINGS.items()
        if getattr(settings, name) != value
    ]
    if not changed:
        return text
    return f"{text} These verdicts are on a variant of the paper, which has {' '.join(changed)}."
