"""An array with all that is said of it, which `_core` reads as it does a raster file."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _arrays, _core
from ._errors import InvalidError

Transform = tuple[float, ...]
"""GDAL's six numbers."""


@dataclass(frozen=True)
class Metadata:
    transform: Transform | None = None
    crs: str | None = None
    nodata: tuple[float, ...] = ()
    scale: float | None = None
    offset: float | None = None
    unit: str | None = None
    coordinate_unit: str | None = None
    has_bare_coordinates: bool = False
    """Whether the transform comes from coordinates alone, which any array may have."""
    is_geotiff: bool = False
    """Whether it takes the default rules of a GeoTIFF."""

    def placed(self, transform: Any, crs: Any) -> "Metadata":
        """This metadata, with what the user gave in place of what the array says."""
        metadata = self
        if transform is not None:
            metadata = replace(
                metadata, transform=gdal_numbers(transform), coordinate_unit=None, has_bare_coordinates=False
            )
        if crs is not None:
            metadata = replace(metadata, crs=crs_text(crs), has_bare_coordinates=False)
        return metadata

    def with_wall(self, wall: float | None) -> "Metadata":
        return self if wall is None else replace(self, nodata=(*self.nodata, wall))


@dataclass(frozen=True)
class Layer:
    values: NDArray[Any]
    mask: NDArray[np.bool_] | None
    metadata: Metadata

    @classmethod
    def of(cls, array: Any, metadata: Metadata) -> "Layer":
        array = np.asanyarray(array)
        values, _ = _arrays.native(np.ma.getdata(array), None)
        if array.dtype.char == "e":
            metadata = replace(metadata, nodata=tuple(float(np.float16(number)) for number in metadata.nodata))
        return cls(values, np.ascontiguousarray(array.mask) if np.ma.is_masked(array) else None, metadata)


def numbers(array: Any, metadata: Metadata) -> NDArray[np.float64]:
    """Scaled, and NaN where there is no data."""
    if not np.size(array):
        return np.empty(np.shape(array))
    return _core.numbers(Layer.of(array, replace(metadata, transform=None, crs=None)))


def gdal_numbers(transform: Any) -> Transform:
    terms = tuple(map(float, transform.to_gdal() if hasattr(transform, "to_gdal") else transform))
    if len(terms) != 6:
        raise InvalidError(f"a transform is an Affine, or GDAL's 6 numbers, not {len(terms)}")
    return terms


def crs_text(crs: Any) -> str:
    """A reference system as text, from a code, WKT, or an object of pyproj or rasterio."""
    return str(crs.to_wkt() if hasattr(crs, "to_wkt") else crs)
