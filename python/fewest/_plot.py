"""Pictures of results, with matplotlib."""

from typing import Any

import numpy as np

from ._errors import InvalidError
from ._layers import Transform
from ._options import Floats

Sketch = dict[str, Any]
"""The shapes of a map, as `_core.Map.sketch` has them; empty for plain squares."""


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


def _placed(points: Any, transform: Transform | None) -> Floats:
    """Where a plot has some `row,col`, in an array of any shape."""
    array = np.asarray(points, np.float64)
    flat = array.reshape(-1, 2)
    return (flat[:, ::-1] if transform is None else world_points(transform, flat)).reshape(array.shape)


def _show_cells(ax: Any, values: Floats, sketch: Sketch, transform: Transform | None, palette: str, **limits: float) -> Any:
    """As squares, or as the shapes that they are."""
    if not sketch.get("centres"):
        return _show(ax, values, transform, palette, **limits)
    from matplotlib import collections, colormaps

    outlines = _placed(np.array(sketch["centres"])[:, np.newaxis] + sketch["outline"], transform)
    colours = colormaps[palette].with_extremes(bad="black")
    shapes = collections.PolyCollection(list(outlines), cmap=colours, edgecolors="grey", linewidths=8 / max(values.shape))
    shapes.set(array=np.ma.masked_invalid(values).ravel(), clim=(None, limits.get("vmax")))
    ax.add_collection(shapes)
    ax.autoscale_view()
    ax.set_aspect("equal")
    ax.yaxis.set_inverted(transform is None)
    return shapes


def _show_map(ax: Any, values: Floats, sketch: Sketch, transform: Transform | None, palette: str, **limits: float) -> Any:
    from matplotlib import collections

    shown = _show_cells(ax, values, sketch, transform, palette, **limits)
    too_tight = np.frombuffer(sketch.get("too_tight", b""), bool)
    if too_tight.any():
        shade = np.where(too_tight.reshape(values.shape), 0.4, np.nan)
        over = _show_cells(ax, shade, sketch, transform, "pink")
        over.set(cmap=over.get_cmap().with_extremes(bad=(0, 0, 0, 0)), clim=(0, 1))
    if sketch.get("fences"):
        ax.add_collection(collections.LineCollection(list(_placed(sketch["fences"], transform)), colors="black"))
    if sketch.get("portals"):
        ax.scatter(*_placed(sketch["portals"], transform).reshape(-1, 2).T, color="magenta", marker="D")
    return shown


def field(ax: Any, distances: Floats, sketch: Sketch, transform: Transform | None) -> Any:
    ax = _axes(ax, distances.ndim)
    ax.figure.colorbar(_show_map(ax, distances, sketch, transform, "viridis_r"), ax=ax, label="distance")
    return ax


def path(ax: Any, costs: Floats, sketch: Sketch, transform: Transform | None) -> Any:
    ax = _axes(ax, costs.ndim)
    # The darker half of the greys is left out, so that walls stand apart.
    _show_map(ax, costs, sketch, transform, "Greys", vmax=2 * costs[np.isfinite(costs)].max(initial=1))
    lifted = [point for stroke in sketch["strokes"] for point in [*stroke, (np.nan, np.nan)]]
    return line(ax, np.array(lifted[:-1]), transform)


def line(ax: Any, points: Floats, transform: Transform | None) -> Any:
    ax = _axes(ax, points.shape[1])
    ax.plot(*_placed(points, transform).T, color="tab:red", marker="o", markevery=[0, -1])
    return ax
