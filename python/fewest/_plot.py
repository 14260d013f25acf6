"""Pictures of results, with matplotlib."""

import dataclasses
from typing import Any

import numpy as np

from ._errors import InvalidError
from ._layers import Transform
from ._types import Cells, Floats

CLEAR = (0, 0, 0, 0)
MOST_CONTOURED = 1000
"""Cells along a side. A larger surface is thinned first."""


def world_points(transform: Transform, line: Floats) -> Floats:
    """The `x,y` of some `row,col`."""
    terms = np.reshape(transform, (2, 3))
    return np.asarray(terms[:, 0] + (line[:, ::-1] + 0.5) @ terms[:, 1:].T)


@dataclasses.dataclass(frozen=True)
class Scenery:
    """All of a map that a plot shows besides its values."""

    transform: Transform | None = None
    unit: str | None = None
    sketch: dict[str, Any] = dataclasses.field(default_factory=dict)
    """As `_core.Map.sketch` has it; empty for plain squares."""
    heights: Floats | None = None

    def placed(self, points: Any) -> Floats:
        """Where a plot has some `row,col`, in an array of any shape."""
        array = np.asarray(points, np.float64)
        flat = array.reshape(-1, 2)
        return (flat[:, ::-1] if self.transform is None else world_points(self.transform, flat)).reshape(array.shape)

    def show(self, ax: Any, values: Floats, palette: Any, bad: Any = "black", **style: Any) -> Any:
        """Draws values as squares, or as the shapes that the cells are."""
        from matplotlib import collections, colormaps

        colours = colormaps.get_cmap(palette).with_extremes(bad=bad)
        if not self.sketch.get("centres"):
            image = ax.imshow(np.ma.masked_invalid(values), cmap=colours, **style)
            self._place_image(ax, image, values.shape)
            return image
        outlines = self.placed(np.array(self.sketch["centres"])[:, np.newaxis] + self.sketch["outline"])
        shapes = collections.PolyCollection(list(outlines), edgecolors="grey", linewidths=8 / max(values.shape))
        shapes.set(array=np.ma.masked_invalid(values).ravel(), cmap=colours, **style)
        ax.add_collection(shapes)
        ax.autoscale_view()
        ax.set_aspect("equal")
        ax.yaxis.set_inverted(self.transform is None)
        return shapes

    def _place_image(self, ax: Any, image: Any, shape: tuple[int, ...]) -> None:
        from matplotlib import transforms

        if self.transform is None:
            return
        rows, cols = shape
        corners = self.placed(np.array([[0, 0], [0, cols], [rows, 0], [rows, cols]]) - 0.5)
        _, x_col, x_row, _, y_col, y_row = self.transform
        if x_row == y_col == 0:
            image.set_extent((corners[0, 0], corners[3, 0], corners[3, 1], corners[0, 1]))
        else:
            image.set_transform(
                transforms.Affine2D.from_values(x_col, y_col, x_row, y_row, *self.placed([0, 0])) + ax.transData
            )
        ax.set(xlim=np.sort(corners[:, 0])[[0, -1]], ylim=np.sort(corners[:, 1])[[0, -1]])
        if self.unit == "degree":
            ax.set(xlabel="longitude", ylabel="latitude", aspect=1 / max(np.cos(np.radians(corners[:, 1].mean())), 0.2))
        else:
            ax.set(**{f"{axis}label": f"{axis} ({self.unit})" if self.unit else axis for axis in "xy"})
        ax.ticklabel_format(useOffset=False, style="plain")
        ax.locator_params(nbins=5)

    def contour(self, ax: Any, values: Floats) -> None:
        step = -(-max(values.shape) // MOST_CONTOURED)
        thinned = np.ma.masked_invalid(values[::step, ::step])
        is_ground = self.transform is not None or self.heights is not None
        if is_ground and not self.sketch.get("centres") and min(thinned.shape) > 1 and thinned.max() > thinned.min():
            points = self.placed(np.moveaxis(np.indices(thinned.shape), 0, -1) * step)
            ax.contour(points[..., 0], points[..., 1], thinned, levels=9, colors="black", linewidths=0.5, alpha=0.4)

    def overlay(self, ax: Any, shape: tuple[int, ...]) -> None:
        """The shade of the heights, the floor that has no room for the agent, the fences and the portals."""
        from matplotlib import collections, colors

        if self.heights is not None and min(shape) > 1:
            down, right = np.gradient(self.heights, *self.sketch["spacing"])
            light = (1 + (down + right) / np.sqrt(2)) / np.sqrt(1 + down**2 + right**2)
            shade = colors.LinearSegmentedColormap.from_list("shade", [(0, 0, 0, 0.7), CLEAR])
            self.show(ax, light, shade, CLEAR, clim=(0, 1.2))
        too_tight = np.frombuffer(self.sketch.get("too_tight", b""), bool)
        if too_tight.any():
            self.show(ax, np.where(too_tight.reshape(shape), 0.3, np.nan), "pink", CLEAR, clim=(0, 1))
        if self.sketch.get("fences"):
            ax.add_collection(collections.LineCollection(list(self.placed(self.sketch["fences"])), colors="black"))
        if self.sketch.get("portals"):
            ax.scatter(*self.placed(self.sketch["portals"]).reshape(-1, 2).T, color="magenta", marker="D")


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


def field(ax: Any, scenery: Scenery, distances: Floats) -> Any:
    ax = _axes(ax, distances.ndim)
    ax.figure.colorbar(scenery.show(ax, distances, "viridis_r"), ax=ax, label="distance")
    scenery.overlay(ax, distances.shape)
    scenery.contour(ax, distances)
    return ax


def paths(ax: Any, scenery: Scenery, costs: Floats, zones: Cells | None = None) -> Any:
    """Draws paths over the heights, or else the costs."""
    ax = _axes(ax, costs.ndim)
    from matplotlib import colors

    values = costs if scenery.heights is None else np.where(np.isfinite(costs), scenery.heights, np.nan)
    # The darker greys are left out, so that walls stand apart.
    label, tints = (
        ("cost of a cell", ["#fafafa", "#6e6e6e"])
        if values is costs
        else ("height, m", ["#96be8c", "#e2d6a0", "#c8a082"])
    )
    shown = scenery.show(ax, values, colors.LinearSegmentedColormap.from_list(label, tints))
    if len(np.unique(values[np.isfinite(values)])) > 1:
        ax.figure.colorbar(shown, ax=ax, label=label)
    scenery.overlay(ax, costs.shape)
    if scenery.heights is not None:
        scenery.contour(ax, scenery.heights)
    if zones is not None:
        shade = np.full(costs.shape, np.nan)
        shade[tuple(zones.T)] = 0.7
        scenery.show(ax, shade, "Greens", CLEAR, clim=(0, 1))
    for strokes in scenery.sketch["strokes"]:
        lifted = [point for stroke in strokes for point in [*stroke, (np.nan, np.nan)]]
        line(ax, scenery, np.array(lifted[:-1]))
    return ax


def fleet(ax: Any, scenery: Scenery, costs: Floats, cells: Cells) -> Any:
    ax = paths(ax, scenery, costs)
    points = np.asarray(cells, np.float64)
    if scenery.sketch.get("centres"):
        points = np.reshape(scenery.sketch["centres"], (*costs.shape, 2))[cells[..., 0], cells[..., 1]]
    for way in points.swapaxes(0, 1):
        # The pen is lifted at a portal, and at a side that wraps.
        leaps = np.flatnonzero(np.abs(np.diff(way, axis=0)).max(axis=1) > 1.5) + 1
        [drawn] = ax.plot(*scenery.placed(np.insert(way, leaps, np.nan, axis=0)).T, marker="o", markevery=[0])
        ax.plot(*scenery.placed(way[-1]), marker="s", color=drawn.get_color())
    return ax


def line(ax: Any, scenery: Scenery, points: Floats) -> Any:
    ax = _axes(ax, points.shape[1])
    ax.plot(*scenery.placed(points).T, color="tab:red", marker="o", markevery=[0, -1])
    return ax
