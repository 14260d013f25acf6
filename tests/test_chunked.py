"""Fields over Dask arrays equal those in memory."""

import os
import sys

import dask
import dask.array as da
import fewest
import fewest._recent
import numpy as np
import pytest
import xarray as xr
from distributed import Client, LocalCluster


def uneven(rng, side):
    cuts = np.unique([0, side, *rng.integers(side, size=rng.integers(5))])
    return tuple(np.diff(cuts).tolist())


def check(costs, chunks, sources, cell, **options):
    chunked, whole = (fewest.field(array, sources, **options) for array in (da.from_array(costs, chunks), costs))
    distance, label = dask.compute(chunked.distance, chunked.label)
    assert chunked.distance.chunks == da.from_array(costs, chunks).chunks and label.dtype == np.int32
    np.testing.assert_array_equal(distance, whole.distance)
    assert ((label < 0) == np.isinf(distance)).all()
    start_costs = options.pop("start_costs", [0] * len(sources))
    for index, source in enumerate(sources):
        alone = fewest.field(costs, source, start_costs=[start_costs[index]], **options).distance
        np.testing.assert_allclose(alone[label == index], distance[label == index], rtol=1e-12)
    path, inward = chunked.path_to(cell), options.pop("inward", False)
    assert (path.cost if path else np.inf) == distance[cell]
    if path:
        first, last = (tuple(end) for end in path.cells[[-1, 0] if inward else [0, -1]].tolist())
        head_start = min(cost for source, cost in zip(sources, start_costs, strict=True) if source == first)
        steps = fewest.Map(costs, **without_limit(options))
        walked = steps.distances(path.cells[:-1], path.cells[1:], threads=1).sum()
        assert last == cell and head_start + walked == pytest.approx(path.cost, rel=1e-12)
        assert np.abs(np.diff(path.cells, axis=0)).max(initial=0) <= 3


def without_limit(options):
    return {name: value for name, value in options.items() if name != "limit"}


@pytest.mark.parametrize("seed", range(90))
def test_every_chunking(seed):
    rng = np.random.default_rng(seed)
    moves = [4, 8, 8, 16, "hex", "knight", "king", [(0, 3), (1, -1), (-2, 0)], 26][seed % 9]
    shape = tuple(rng.integers(1, 7, 3) if moves == 26 else rng.integers(1, 24, 2))
    costs = [rng.random(shape, "f4"), rng.integers(0, 3, shape), rng.integers(1, 2**40, shape)][rng.integers(3)]
    costs[rng.random(shape) < rng.choice([0.1, 0.35])] = -1
    *sources, cell = (tuple(rng.integers(shape).tolist()) for _ in range(rng.integers(2, 5)))
    costs[tuple(np.transpose([*sources, cell]))] = 1
    options = {"corners": rng.choice(["never", "one", "both"]), "model": rng.choice(["enter", "mean"]), "wall": -1}
    options |= [{}, {"limit": 5}, {"inward": True}, {"start_costs": rng.integers(9, size=len(sources))}][seed % 4]
    check(costs, tuple(uneven(rng, side) for side in shape), sources, cell, moves=moves, **options)


def test_diagonals_through_corners_and_a_spiral():
    check(np.eye(8, dtype=bool), 2, [(0, 0)], (7, 7), moves=8, corners="both")
    check(np.ones((3, 4)), 1, [(0, 0)], (2, 3), moves=16)
    row, col = np.indices((41, 41))
    ring = np.minimum(np.minimum(row, col), 40 - np.maximum(row, col))
    spiral = (ring % 2 == 0) != ((row == col + 1) & (col == ring))
    assert fewest.path(spiral, (0, 0), (20, 20)).cost > 800
    check(spiral, 21, [(0, 0)], (20, 20))


def test_chunks_beyond_the_limit_are_never_read():
    read = set()

    def make(block_id=None):
        read.add(block_id)
        return np.ones((10, 10))

    costs = da.map_blocks(make, chunks=((10,) * 5,) * 2, meta=np.empty((0, 0)))
    field = fewest.field(costs, (5, 8), limit=3)
    assert np.isfinite(field.distance).sum().compute() == 25 and read == {(0, 0), (0, 1)}
    assert repr(field) == "<Field of 50×50 cells, 2 of 25 chunks reached in 2 solves>"


def test_data_arrays_masks_zarr_and_progress(tmp_path, monkeypatch, capsys):
    monkeypatch.setattr("fewest._chunked.PROGRESS_DELAY", -1)
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    values = np.random.default_rng(1).random((20, 30))
    costs = xr.DataArray(values, {"y": np.arange(20) * 2.0, "x": np.arange(30) * 3.0})
    field, whole = fewest.field(costs.chunk(8), costs.chunk(7) > 0.99), fewest.field(costs, values > 0.99)
    xr.merge([field.distance, field.label]).to_zarr(tmp_path / "out.zarr", consolidated=False)
    stored = xr.open_zarr(tmp_path / "out.zarr", consolidated=False)
    xr.testing.assert_equal(stored, xr.merge([whole.distance, whole.label]))
    assert "12 of 12 chunks reached" in capsys.readouterr().err


def test_errors_name_the_cell_of_the_whole_raster():
    for value, source, cause in [
        (-1, (0, 0), "cell 3,2 has cost -1"),
        (0, (0, 0), "cell 3,2 holds 0"),
        (9, (3, 2), "cell 3,2 is a wall"),
    ]:
        costs = np.ones((4, 4), int)
        costs[3, 2] = value
        with pytest.raises(ValueError, match=cause):
            fewest.field(da.ma.masked_equal(da.from_array(costs, 2), 9), source)
    with pytest.raises(IndexError, match="-1,0 is not a cell"):
        fewest.field(da.ones((4, 4)), (-1, 0))
    with pytest.raises(TypeError, match="turn= is an option of a map in memory"):
        fewest.field(da.ones((4, 4)), (0, 0), turn=1)


def test_a_cluster_that_loses_a_worker_gives_the_same_answer(tmp_path):
    costs, stopped, client_process = np.random.default_rng(1).random((120, 120)), tmp_path / "stopped", os.getpid()

    def stop_once(block, block_id=None):
        if block_id == (2, 2) and not stopped.exists() and os.getpid() != client_process:
            stopped.touch()
            os._exit(1)
        return block

    chunked = da.from_array(costs, 30).map_blocks(stop_once, meta=np.empty((0, 0)))
    options = {"n_workers": 2, "threads_per_worker": 1, "host": "127.0.0.1", "dashboard_address": None}
    with LocalCluster(processes=True, **options) as cluster, Client(cluster):
        field = fewest.field(chunked, (0, 0), moves=8)
        distance, path = field.distance.compute(), field.path_to((119, 119))
    np.testing.assert_array_equal(distance, fewest.field(costs, (0, 0), moves=8).distance)
    assert stopped.exists() and path.cost == distance[119, 119]


@pytest.mark.parametrize("room", [0, 300_000, 1 << 28])
@pytest.mark.parametrize("moves", [8, 16])
def test_the_distances_that_workers_keep_change_nothing(monkeypatch, room, moves):
    monkeypatch.setattr(fewest._recent, "MOST_BYTES", room)
    rng = np.random.default_rng(moves)
    costs = np.kron(rng.uniform(1, 30, (33, 40)), np.ones((9, 9))) + rng.random((297, 360))
    costs[rng.random(costs.shape) < 0.05] = np.inf
    costs[40, 50] = costs[200, 300] = costs[290, 5] = 1
    check(costs, (118, 121), [(40, 50), (200, 300)], (290, 5), moves=moves, model="mean")
