"""Pictures of results, with matplotlib."""

from typing import Any

import numpy as np

from ._errors import InvalidError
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


def _show(ax: Any, values: Floats, palette: str, **limits: float) -> Any:
    from matplotlib import colormaps

    return ax.imshow(np.ma.masked_invalid(values), cmap=colormaps[palette].with_extremes(bad="black"), **limits)


def field(ax: Any, distances: Floats) -> Any:
    ax = _axes(ax, distances.ndim)
    ax.figure.colorbar(_show(ax, distances, "viridis_r"), ax=ax, label="distance")
    return ax


def path(ax: Any, line: Floats, costs: Floats | None) -> Any:
    ax = _axes(ax, line.shape[1])
    if costs is not None:
        # The darker half of the greys is left out, so that walls stand apart.
        _show(ax, costs, "Greys", vmax=2 * costs[np.isfinite(costs)].max(initial=1))
    ax.plot(line[:, 1], line[:, 0], color="tab:red", marker="o", markevery=[0, -1])
    return ax
