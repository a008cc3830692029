"""What the kind of beliefs and the shared clock do to EWA-lite. It prints Markdown tables."""

import axelrod_ewa as ewa
from axelrod_ewa.games import PAPER_GAMES, game_title
from axelrod_ewa.intervals import mean_interval
from axelrod_ewa.runs.importing import quick_axelrod_import

SEED, PAIRS, TURNS = 0, 2000, 1000
CLOCKS = {
    "20 turns": (20, True),
    "10 to 30, shared": ((10, 30), True),
    "10 to 30, each its own": ((10, 30), False),
}


def table(title, rows):
    print(f"\n{title}\n\n| Beliefs | Clusters | {' | '.join(map(game_title, PAPER_GAMES))} |")
    print("|---" * 6 + "|")
    widest = 0
    for label, cells in rows:
        print(f"| {' | '.join(label)} | {' | '.join(f'{mean:.2f}' for mean, _ in cells)} |")
        widest = max(widest, *(margin for _, margin in cells))
    print(f"\nEvery 95% interval is within ± {widest:.3f}.")


def mean_and_margin(samples):
    mean, _, high = mean_interval(samples)
    return mean, high - mean


def self_play(machines):
    for beliefs in ("cluster", "recent"):
        for clusters, (length, shared) in CLOCKS.items():
            rule = ewa.LearningRule(machines, length, beliefs=beliefs)
            options = {"pairs": PAIRS, "turns": TURNS, "trace": 200, "shared_clock": shared}
            runs = (ewa.simulate(game, rule, seed=SEED, **options) for game in PAPER_GAMES)
            cells = [mean_and_margin(run.final_payoffs(200).mean(axis=1)) for run in runs]
            yield (beliefs, clusters), cells


def against_the_classics():
    for beliefs in ("cluster", "recent"):
        for clusters, length in (("20 turns", 20), ("10 to 30", (10, 30))):
            learner, cells = ewa.EWALite(cluster_length=length, beliefs=beliefs), []
            for game in PAPER_GAMES:
                settings = {"game": game, "turns": TURNS, "repetitions": PAIRS, "seed": SEED}
                result = ewa.Tournament.against([learner], "classics", **settings).play()
                cells.append(mean_and_margin(result.normalised_scores[0]))
            yield (beliefs, clusters), cells


if __name__ == "__main__":
    table("Two learners over the 26 machines", self_play(ewa.all_machines(2)))
    table("Two learners over the 228 machines", self_play(ewa.all_machines(4, 4)))
    with quick_axelrod_import():
        table("One learner against the classics", against_the_classics())
