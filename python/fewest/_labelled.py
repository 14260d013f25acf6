"""What an xarray `DataArray` says of itself, by the conventions of CF, rioxarray and their elders."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from ._errors import InvalidError
from ._layers import Metadata, Transform, crs_text, gdal_numbers

NODATA_NAMES = ("_FillValue", "missing_value", "fill_value", "nodata", "nodatavals", "nodata_value")
PLACING_NAMES = ("crs", "transform", "grid_mapping")
X_NAMES = ("x", "lon", "long", "longitude", "easting")
Y_NAMES = ("y", "lat", "latitude", "northing")
IDENTITY = (0.0, 1.0, 0.0, 0.0, 0.0, 1.0)
EVENNESS = 0.01
"""Steps and places may differ by this share of a cell, since coordinates are often rounded."""


@dataclass(frozen=True)
class Template:
    """What gives results the same labels."""

    kind: Any
    coords: Any
    dims: tuple[Any, ...]
    attrs: dict[str, Any]
    encoding: dict[str, Any]
    metadata: Metadata

    def over(self, values: Any, name: str) -> Any:
        is_raster = self.metadata.transform is not None and not self.metadata.has_bare_coordinates
        unreached = {"nodata": -1 if values.dtype.kind == "i" else np.inf} if is_raster else {}
        labelled = self.kind(values, coords=self.coords, dims=self.dims, name=name, attrs=self.attrs | unreached)
        labelled.encoding.update(self.encoding)
        return labelled

    def arrange(self, other: Any) -> Any:
        """Orders another array's axes as these are, and in a volume its coordinates. If flat, a transform does that."""
        if not set(self.dims) <= set(other.dims):
            return other
        other = other.transpose(..., *self.dims)
        shared = {dim: self.coords[dim] for dim in self.dims if dim in self.coords and dim in other.coords}
        if len(self.dims) == 2 and len(shared) == 2 and all(each.dtype.kind in "iuf" for each in shared.values()):
            return other
        try:
            return other.sel(shared)
        except KeyError as error:
            raise InvalidError("its cells lie elsewhere than the map's; put both on one grid") from error


def relabel(values: Any, template: Template | None, name: str) -> Any:
    return values if template is None else template.over(values, name)


class Labelled:
    def __init__(self, array: Any, band: int | None, remedy: str) -> None:
        self._bands = array.sizes.get("band", 1)
        if band is None and self._bands > 1:
            raise InvalidError(f"the array has {self._bands} bands; choose one with {remedy}")
        self._band = 0 if band is None else band - 1
        if not 0 <= self._band < self._bands:
            raise InvalidError(f"there is no band {band}; the array has {self._bands}, counted from 1")
        array = array.isel(band=self._band) if "band" in array.dims and array.ndim >= 3 else array
        self.array = _within_valid_range(_flattened(array))

    def template(self, metadata: Metadata) -> Template:
        array = self.array
        attrs, encoding = (
            {name: said[name] for name in PLACING_NAMES if name in said} for said in (array.attrs, array.encoding)
        )
        return Template(type(array), array.coords.to_dataset().coords, array.dims, attrs, encoding, metadata)

    def metadata(self, over: Template | None = None) -> Metadata:
        """An array that lies over a map has its cell size, along an axis too short to tell."""
        attrs = self.array.attrs
        stated = self._stated_transform()
        transform = self._transform(stated, over.metadata.transform if over else None) if self.array.ndim == 2 else None
        crs = None if transform is None else self._crs()
        nodata = [
            self._of_band(attrs[name]) if name == "nodatavals" else attrs[name]
            for name in NODATA_NAMES
            if name in attrs
        ]
        unit = self._of_band(attrs.get("units"))
        return Metadata(
            transform=transform,
            crs=crs,
            nodata=tuple(_number(each) for numbers in nodata for each in np.ravel(numbers) if each is not None),
            scale=self._of_band(attrs.get("scales", attrs.get("scale_factor"))),
            offset=self._of_band(attrs.get("offsets", attrs.get("add_offset"))),
            unit=unit if isinstance(unit, str) else None,
            coordinate_unit=None if transform is None else self._coordinate_unit(),
            has_bare_coordinates=crs is None and stated is None,
        )

    def spacing(self) -> tuple[float, ...]:
        """The size of a cell, for an array that has no transform."""
        steps = {dim: self._step(dim) for dim in self.array.dims}
        for dim, step in steps.items():
            if step is None and len(self._numbers(dim)) > 1:
                raise InvalidError(f"the coordinates along {dim!r} are not evenly spaced; give spacing=")
        return tuple(abs(step or 1.0) for step in steps.values())

    def _coordinate_unit(self) -> str | None:
        units = {str(self.array[dim].attrs.get("units", "")) for dim in self.array.dims}
        return units.pop() if len(units) == 1 else None

    def _of_band(self, said: Any) -> Any:
        if np.ndim(said) == 0:
            return said
        return said[self._band] if len(said) == self._bands else said[0]

    def _grid_mapping(self) -> dict[str, Any]:
        array = self.array
        names = (array.attrs.get("grid_mapping"), array.encoding.get("grid_mapping"), "spatial_ref", "crs")
        return next((array.coords[name].attrs for name in names if name in array.coords), {})

    def _crs(self) -> str | None:
        mapping = self._grid_mapping()
        coords = self.array.coords
        codes = [coords[name].item() for name in ("epsg", "proj:epsg") if name in coords and coords[name].ndim == 0]
        for said in (mapping.get("crs_wkt"), mapping.get("spatial_ref"), self.array.attrs.get("crs"), *codes):
            if said:
                return crs_text(said)
        in_degrees = (
            str(dim).lower().startswith(("lon", "lat")) or str(self.array[dim].attrs.get("units")).startswith("degree")
            for dim in self.array.dims
        )
        if not all(in_degrees):
            return None
        radius = mapping.get("earth_radius", mapping.get("semi_major_axis"))
        if radius is None:
            return "EPSG:4326"
        minor = mapping.get("semi_minor_axis", radius)
        flattening = mapping.get("inverse_flattening", 0 if minor == radius else radius / (radius - minor))
        datum = f'DATUM["unknown",SPHEROID["unknown",{float(radius)},{float(flattening)}]]'
        return f'GEOGCS["unknown",{datum},PRIMEM["Greenwich",0],UNIT["degree",0.0174532925199433]]'

    def _stated_transform(self) -> Transform | None:
        mapping = self._grid_mapping()
        affine = self.array.attrs.get("transform")
        if "GeoTransform" in mapping:
            terms = mapping["GeoTransform"]
            transform = gdal_numbers(terms.split() if isinstance(terms, str) else terms)
        elif np.shape(affine) in ((6,), (9,)):
            transform = gdal_numbers(np.asarray(affine)[[2, 0, 1, 5, 3, 4]])
        else:
            return None
        return None if transform == IDENTITY else transform

    def _numbers(self, dim: Any) -> Any:
        """A dimension's coordinates, if it has any that are numbers."""
        places = np.asarray(self.array[dim]) if dim in self.array.coords else np.empty(0)
        return places.astype(float) if places.dtype.kind in "iuf" else np.empty(0)

    def _step(self, dim: Any) -> float | None:
        places = self._numbers(dim)
        if len(places) < 2:
            return None
        step = float(places[-1] - places[0]) / (len(places) - 1)
        stored = np.asarray(self.array[dim])
        rounding = float(np.spacing(np.abs(stored).max())) if stored.dtype == np.float32 else 0.0
        if not step or not np.allclose(np.diff(places), step, rtol=EVENNESS, atol=rounding):
            return None
        return _plainest(step, rounding / (len(places) - 1)) if rounding else step

    def _is_transposed(self) -> bool:
        """Whether x runs down the rows."""
        first, last = (str(self.array[dim].attrs.get("axis", dim)).lower() for dim in self.array.dims)
        return first in X_NAMES or last in Y_NAMES

    def _transform(self, stated: Transform | None, of_map: Transform | None) -> Transform | None:
        """The transform of the coordinates. A stated one has more digits, but is used only if it fits after slicing."""
        dims = self.array.dims
        if self._is_transposed() and stated is not None:
            x, x_col, x_row, y, y_col, y_row = stated
            stated = (x, x_row, x_col, y, y_row, y_col)
        is_turned = stated is not None and all(stated[1:3] + stated[4:6])
        if {"xc", "yc"} <= set(self.array.coords) and self.array["xc"].dims == dims:
            axes = [
                self._turned_axis(name, stated and stated[first : first + 3]) for name, first in (("xc", 0), ("yc", 3))
            ]
        elif is_turned or not all(len(self._numbers(dim)) for dim in dims):
            return stated
        else:
            x_dim, y_dim = dims if self._is_transposed() else dims[::-1]
            likely = stated or of_map
            axes = [
                self._straight_axis(dim, likely and likely[first : first + 3])
                for dim, first in ((x_dim, 0), (y_dim, 3))
            ]
        x_terms, y_terms = axes
        return None if x_terms is None or y_terms is None else x_terms + y_terms

    def _straight_axis(self, dim: Any, stated: Transform | None) -> Transform | None:
        """The three terms of x or y, which changes along one dimension alone."""
        places = self._numbers(dim)
        own = stated and sum(stated[1:])
        step = self._step(dim) if len(places) > 1 else own or 1.0
        if step is None:
            return None
        if own and abs(abs(step) - abs(own)) * len(places) < EVENNESS * abs(own):
            step = float(np.copysign(own, step))
        edge = float(places[0]) - step / 2
        if stated and abs(edge - stated[0]) < EVENNESS * abs(step):
            edge = stated[0]
        return (edge, step, 0.0) if dim == self.array.dims[1] else (edge, 0.0, step)

    def _turned_axis(self, name: str, stated: Transform | None) -> Transform | None:
        """The three terms of x or y, from a coordinate for each cell."""
        places = self.array[name]
        rows, cols = places.shape
        first = float(places[0, 0])
        fallback = stated or (0.0, 0.0, 0.0)
        a_col = (float(places[0, -1]) - first) / (cols - 1) if cols > 1 else fallback[1]
        a_row = (float(places[-1, 0]) - first) / (rows - 1) if rows > 1 else fallback[2]
        slack = EVENNESS * np.hypot(a_col, a_row)
        if not abs(first + a_col * (cols - 1) + a_row * (rows - 1) - float(places[-1, -1])) <= slack:
            return None
        terms = (first - (a_col + a_row) / 2, a_col, a_row)
        return stated if stated and np.allclose(terms, stated, rtol=0, atol=slack / max(rows, cols)) else terms


def _number(said: Any) -> float:
    return int(said) if isinstance(said, np.integer | int) else float(said)


def _plainest(step: float, error: float) -> float:
    """The number of the fewest digits within the error of a step, or else one over an integer, as 1/120° is."""
    rounded = [float(f"{step:.{digits}g}") for digits in range(1, 8)]
    candidates = [*rounded[:3], *([1 / round(1 / step)] if abs(step) < 1 else []), *rounded[3:]]
    return next((each for each in candidates if abs(each - step) <= error), step)


def _flattened(array: Any) -> Any:
    """The array without the times and the levels of which it has just one. Several are no volume."""
    names = [str(dim).lower() for dim in array.dims]
    is_geographic = any(name.startswith(("lon", "lat")) for name in names[-2:])
    has_system = is_geographic or "spatial_ref" in array.coords or "crs" in array.attrs
    for dim, name in zip(array.dims[:-2], names, strict=False):
        is_time = name == "time" or array[dim].dtype.kind in "mM"
        if array.sizes[dim] == 1 and (is_time or has_system):
            array = array.isel({dim: 0})
        elif is_time or is_geographic:
            raise InvalidError(
                f"the array has {array.sizes[dim]} rasters along {dim!r}; choose one with .isel({dim}=…)"
            )
    return array


def _within_valid_range(array: Any) -> Any:
    """The array, with NaN beyond CF's `valid_range`, which is in the numbers as they were stored."""
    low, high = array.attrs.get("valid_range", (-np.inf, np.inf))
    ends = np.array([array.attrs.get("valid_min", low), array.attrs.get("valid_max", high)], float)
    if np.isinf(ends).all() or array.dtype == bool:
        return array
    scale = array.encoding.get("scale_factor")
    low, high = sorted(ends * (scale or 1) + array.encoding.get("add_offset", 0))
    slack = abs(scale or 0) / 2
    valid = array.where((array >= low - slack) & (array <= high + slack))
    valid.encoding = array.encoding
    return valid
