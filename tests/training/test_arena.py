import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from axelrod_ewa import expected_payoffs
from axelrod_ewa.agents.table import TableAgent
from axelrod_ewa.strategies.resolution import as_table
from axelrod_ewa.training.arena import play_matches
from axelrod_ewa.training.genomes import machine_of_genome
from axelrod_ewa.training.own_opponents import OwnOpponent
from tests.generators import machines
from tests.oracles.training import scripted_score
from tests.training.jobs import field_of, task_of


def random_genome(seed, task):
    size = task.states * task.width + 1
    return np.random.default_rng(seed).integers(2 * task.states, size=size).astype(np.uint16)


@given(
    machines() | st.floats(0, 1) | st.just(OwnOpponent.COPY),
    st.booleans(),
    st.booleans(),
    st.sampled_from([0, 0.2]),
    st.integers(0, 99),
)
def test_matches_are_played_as_the_oracle_plays_them(opponent, as_agent, own, noise, seed):
    task = task_of(turns=20, noise=noise, states=5, own=own)
    machine = machine_of_genome(random_genome(seed, task), task.width, moore=False)
    table = as_table(machine if opponent is OwnOpponent.COPY else opponent)
    field = field_of([TableAgent(table) if as_agent else opponent], task)
    sample = field.sample(np.uint64(seed))
    arena = sample.arena
    genome, matches = random_genome(seed, task), np.arange(len(arena.start), dtype=np.uint32)[:7]
    scores = np.empty(len(matches))
    play_matches(arena, genome, matches, scores, np.empty((0, 0), bool))
    expected = [scripted_score(machine, table, arena.draws[at], arena.rewards) for at in matches]
    assert scores == pytest.approx(expected)


@given(
    machines() | machines().map(as_table).map(TableAgent) | st.just(OwnOpponent.COPY),
    st.integers(0, 99),
)
def test_genes_that_a_match_did_not_use_cannot_change_it(opponent, seed):
    task = task_of(turns=6, states=6)
    sample = field_of([opponent], task).sample(np.uint64(0))
    arena = sample.arena
    genome, match = random_genome(seed, task), np.zeros(1, np.uint32)
    used, before, after = np.zeros((len(genome), 1), bool), np.empty(1), np.empty(1)
    play_matches(arena, genome, match, before, used)
    assert 0 < used.sum() <= task.turns * (1 + (opponent is OwnOpponent.COPY))
    mutant = np.where(used[:, 0], genome, random_genome(seed + 1, task))
    play_matches(arena, mutant, match, after, used)
    assert after == before


@pytest.mark.parametrize("noise", [0, 0.1])
def test_a_sample_estimates_the_exact_weighted_payoff(noise):
    task, opponents, weights = task_of(noise=noise, states=4), ["paper:Grim", 0.3, 0.9], [1, 2, 5]
    field, genome = field_of(opponents, task, weights=weights), random_genome(3, task)
    machine = machine_of_genome(genome, task.width, moore=False)
    exact = [expected_payoffs(machine, each, turns=200, noise=noise)[0] for each in opponents]
    fitness = field.sample(np.uint64(1), thorough=True).fitness(genome)
    assert task.objective_of(fitness) == pytest.approx(np.average(exact, weights=weights), abs=0.01)
