"""A chunked map: its costs and heights as its file would have them, and the options that each chunk is solved with."""

from typing import Any

import dask
import dask.array as da
import numpy as np

from . import _arrays, _chunked_layers, _chunks, _core, _layers, _loading, _options, _places
from ._chunked_layers import Placed
from ._errors import InvalidError
from ._layers import Metadata
from ._map import Map
from ._options import MAP_OPTIONS
from ._types import Cells

LAID_OPTIONS = ("legend", "speeds", "burn", "barrier")
"""The options that are applied before a chunk's `Map` is made."""
SHARED_OPTIONS = ("moves", "model", "spacing")
"""The options that both the whole map and each chunk's take."""


def reach(moves: Any) -> int:
    """The most cells that a move goes along an axis."""
    if isinstance(moves, str) and "," in moves:
        moves = [int(number) for number in moves.replace(";", " ").replace(",", " ").split()]
    if np.ndim(moves):
        return int(np.abs(moves).max())
    return 2 if str(moves).strip().lower() in ("16", "knight") else 1


class Ground:
    def __init__(self, costs: Any, options: dict[str, Any]) -> None:
        """Takes the options that say what the arrays mean, and leaves those of each chunk's `Map`."""
        elevation = options.pop("elevation", None)
        is_own = _loading.is_same(elevation, costs)
        given = _loading.Costs.of(costs, options)
        self.template = given.template
        self.metadata = given.metadata
        values = given.values
        if np.isnan(values.size) or not values.size or max(values.shape, default=0) >= 2**31 - 64:
            raise InvalidError(
                f"each side of a chunked map must be known, and from 1 to 2^31 cells, not {values.shape}"
            )
        if str(options.get("moves")).strip().lower() == "smooth":
            raise InvalidError(
                "moves='smooth' is for maps in memory, since it would depend on the chunks; moves=16 is not"
            )
        self.shape: tuple[int, ...] = values.shape
        self.placed = Placed(self.shape, self.metadata)
        heights, metadata = (values, self.metadata) if is_own else self._overlay(elevation)
        laid = {name for name in LAID_OPTIONS if options.get(name) is not None}
        self.chunked_map = self._whole(options, None if metadata is None else Placed(np.shape(heights), metadata))
        self.globe = self.chunked_map.globe()
        self.wraps = self.chunked_map.wraps()
        self.width = reach(options.get("moves", 4))
        values = self._rechunked(values)
        self.chunks = values.chunks

        self.heights = None
        if metadata is not None:
            wall = _arrays.wall_number(options.get("wall")) if is_own else None
            self.heights = self._in_metres(heights, metadata.with_wall(wall), options)
        self.modes = None
        if laid:
            self._price(values, laid, is_own, options)
        else:
            self.costs = da.isfinite(self.heights) if is_own else _as_stated(values, self.metadata, options)
        layers = [layer.to_delayed().ravel() for layer in (self.costs, self.heights, self.modes) if layer is not None]
        self.blocks = [_chunks.Block(*layers) for layers in zip(*layers, strict=True)]
        self.options = options
        # Bad options are found here, before any chunk is read.
        self.pattern((1,) * len(self.shape))

    def _whole(self, options: dict[str, Any], heights: Placed | None) -> _core.ChunkedMap:
        """Takes the options of the map as a whole, and fills in the defaults and the lengths that follow from them."""
        taken = {*LAID_OPTIONS, "world", "planar", *(["height_unit"] if heights else [])}
        own = {name: options.pop(name) for name in list(options) if name not in MAP_OPTIONS or name in taken}
        own = _options.tidy(own, _places.on_any_map) | {name: options.get(name) for name in SHARED_OPTIONS}
        whole = _core.ChunkedMap(self.placed, heights, own)
        options.update({name: usual for name, usual in whole.defaults().items() if options.get(name) is None})
        options["spacing"] = whole.scales()[0] or None
        return whole

    def _price(self, values: Any, laid: set[str], is_own: bool, options: dict[str, Any]) -> None:
        reading = {"wall": options.get("wall", _arrays.UNSAID)}
        metadata = _loading.with_wall(self.metadata, values, reading)
        if self.heights is not None:
            # Unless they are the map's own, it is enough to know that there are heights.
            reading["elevation"] = _loading.OWN if is_own else [0.0]
        has_shapes = bool(laid & {"burn", "barrier"})
        self.costs, modes = _chunked_layers.priced(self.chunked_map, values, metadata, reading, has_shapes)
        self.modes = modes if "speeds" in laid and self.heights is not None else None
        options["wall"] = None
        if is_own and options.get("slope") is None:
            options["slope"] = "tobler"

    def _rechunked(self, values: Any) -> Any:
        """The array, with no empty chunk; and round the globe, none so wide that its two borders would meet."""
        chunks = [tuple(filter(None, sizes)) for sizes in values.chunks]
        if self.wraps:
            widest = self.shape[1] - 2 * self.width - 2
            if widest < 1:
                raise InvalidError(f"a chunked map of {self.shape[1]} columns is too narrow to wrap; compute it first")
            if max(chunks[1]) > widest:
                return values.rechunk((chunks[0], min(widest, -(-self.shape[1] // 2))))
        return values.rechunk(tuple(chunks))

    def _overlay(self, elevation: Any) -> tuple[Any, Metadata | None]:
        if elevation is None:
            return None, None
        heights, metadata = _loading.overlay(elevation, None, ".sel(band=…)", self.template)
        if np.shape(heights) != self.shape and not (metadata.transform and self.metadata.transform):
            raise InvalidError(f"elevation must be an array of the map's shape {self.shape}, not {np.shape(heights)}")
        return heights, metadata

    def _in_metres(self, heights: Any, metadata: Metadata, options: dict[str, Any]) -> Any:
        """Heights on the map's grid. The limits on climbing become metres too."""
        _, upward = self.chunked_map.scales()
        for name in ("max_climb", "max_drop"):
            if options.get(name) is not None:
                options[name] *= abs(upward)
        places = [(each.transform, each.crs) for each in (metadata, self.metadata) if each.transform]
        if np.shape(heights) == self.shape and (len(places) < 2 or places[0] == places[1]):
            return _numbers(da.asarray(heights).rechunk(self.chunks), metadata) * upward
        return _chunked_layers.resampled(self.chunked_map, self.placed, self.chunks, heights, metadata) * upward

    def pattern(self, shape: tuple[int, ...]) -> Map:
        """A map of ones with the same options."""
        more: dict[str, Any] = {"_globe": self.globe, "elevation": None if self.heights is None else np.zeros(shape)}
        return Map(np.ones(shape), **self.options, **more)

    def task(self, work: Any, chunk: int, *arguments: Any) -> Any:
        return dask.delayed(work)(self.blocks[chunk], *map(_chunked_layers.opaque, arguments))

    def are_free(self, cells: Cells) -> Any:
        """For `_core`, which snaps and skips sources: whether each of some cells is free."""
        return self._are_free(lambda layer: layer.vindex[tuple(cells.T)])

    def are_free_within(self, low: list[int], high: list[int]) -> Any:
        """For `_core`: whether each cell of a box is free, in row-major order."""
        return self._are_free(lambda layer: layer[tuple(map(slice, low, high))])

    def _are_free(self, part: Any) -> Any:
        layers = (None if layer is None else part(layer) for layer in (self.costs, self.heights))
        return _chunks.is_free(_chunks.Block(*dask.compute(*layers)), self.options).ravel()


def _numbers(array: Any, metadata: Metadata) -> Any:
    return array.map_blocks(_layers.numbers, metadata=metadata, meta=np.empty((0,) * array.ndim))


def _as_stated(costs: Any, metadata: Metadata, options: dict[str, Any]) -> Any:
    """The array with its NoData, its wall and its scale applied, if it has more than a wall."""
    is_scaled = metadata.scale not in (None, 1) or metadata.offset not in (None, 0)
    if costs.dtype.kind not in "iuf" or not (metadata.nodata or is_scaled or metadata.crs):
        return costs
    metadata = metadata.with_wall(_arrays.wall_number(options.get("wall")))
    options["wall"] = None
    return _numbers(costs, metadata).astype(np.float64 if is_scaled else np.result_type(costs.dtype, np.float32))
