"""The search over states of the user's own."""

import itertools

import fewest
import numpy as np
import pytest
from scipy.sparse.csgraph import dijkstra


@pytest.mark.parametrize("seed", range(20))
def test_random_graphs_agree_with_scipy(seed):
    rng = np.random.default_rng(seed)
    costs = rng.integers(1, 9, (30, 30)) * (rng.random((30, 30)) < 0.08)
    remaining = dijkstra(costs.T, indices=29)

    def moves(state):
        return [(str(to), costs[int(state), to]) for to in np.flatnonzero(costs[int(state)])]

    found = fewest.search("0", moves, "29", bound=lambda state: remaining[int(state)] * rng.random())
    assert (found.cost if found else np.inf) == remaining[0]
    if found:
        assert type(found.cost) is int
        assert sum(costs[int(a), int(b)] for a, b in itertools.pairwise(found.states)) == found.cost


def test_a_goal_may_be_a_test_and_a_move_may_be_closed():
    found = fewest.search(0, lambda number: [(number + 1, 0.5), (9, np.inf)], lambda number: number > 2)
    assert (found.cost, found.states) == (1.5, [0, 1, 2, 3])


@pytest.mark.parametrize(
    "moves, error, says",
    [
        (lambda number: [(number + 1, 1)], fewest.TooLargeError, "100"),
        (lambda number: ((to, 1) for to in itertools.count()), fewest.TooLargeError, "100"),
        (lambda number: [(1, -1)], fewest.InvalidError, "from 0 to 1 costs -1"),
        (lambda number: [1], fewest.InvalidError, "a pair"),
        (lambda number: [([1], 1)], TypeError, "unhashable"),
        (lambda number: 1 / 0, ZeroDivisionError, "division"),
        (lambda number: [(-1, 2**53 + 1)], fewest.InvalidError, "exact"),
    ],
)
def test_what_goes_wrong_is_raised(moves, error, says):
    with pytest.raises(error, match=says):
        fewest.search(0, moves, -1, budget=100)
