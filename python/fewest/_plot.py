"""Pictures of results, with matplotlib."""

from typing import Any

import numpy as np

from ._errors import InvalidError
from ._layers import Transform
from ._options import Floats


def _axes(ax: Any, axes: int) -> Any:
    if axes != 2:
        raise InvalidError("only flat maps can be plotted")
    if ax is not None:
        return ax
    try:
        from matplotlib import pyplot
    except ImportError as error:
        raise ImportError("plot() needs matplotlib: pip install 'fewest[plot]'") from error
    return pyplot.gca()


def world_points(transform: Transform, line: Floats) -> Floats:
    """The `x,y` of some `row,col`."""
    terms = np.reshape(transform, (2, 3))
    return np.asarray(terms[:, 0] + (line[:, ::-1] + 0.5) @ terms[:, 1:].T)


def _show(ax: Any, values: Floats, transform: Transform | None, palette: str, **limits: float) -> Any:
    from matplotlib import colormaps, transforms

    image = ax.imshow(np.ma.masked_invalid(values), cmap=colormaps[palette].with_extremes(bad="black"), **limits)
    if transform is None:
        return image
    rows, cols = values.shape
    corners = world_points(transform, np.array([[0, 0], [0, cols], [rows, 0], [rows, cols]]) - 0.5)
    _, x_col, x_row, _, y_col, y_row = transform
    if x_row == y_col == 0:
        image.set_extent((corners[0, 0], corners[3, 0], corners[3, 1], corners[0, 1]))
    else:
        first = world_points(transform, np.zeros((1, 2)))[0]
        image.set_transform(transforms.Affine2D.from_values(x_col, y_col, x_row, y_row, *first) + ax.transData)
    ax.set(xlim=np.sort(corners[:, 0])[[0, -1]], ylim=np.sort(corners[:, 1])[[0, -1]])
    return image


def field(ax: Any, distances: Floats, transform: Transform | None) -> Any:
    ax = _axes(ax, distances.ndim)
    ax.figure.colorbar(_show(ax, distances, transform, "viridis_r"), ax=ax, label="distance")
    return ax


def path(ax: Any, line: Floats, costs: Floats | None, transform: Transform | None) -> Any:
    ax = _axes(ax, line.shape[1])
    if costs is not None:
        # The darker half of the greys is left out, so that walls stand apart.
        _show(ax, costs, transform, "Greys", vmax=2 * costs[np.isfinite(costs)].max(initial=1))
    points = line[:, ::-1] if transform is None else world_points(transform, line)
    ax.plot(*points.T, color="tab:red", marker="o", markevery=[0, -1])
    return ax
