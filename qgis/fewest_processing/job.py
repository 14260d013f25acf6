"""One run of an algorithm: its layers as files, its command line, and its results as QGIS wants them."""

import csv
import math
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, Optional

from qgis import core

from . import command, styles
from .parameters import LAYER_KINDS, Option


class Job:
    def __init__(self, algorithm: Any, values: dict[str, Any], context: Any, feedback: Any, folder: Path) -> None:
        self.algorithm = algorithm
        self.values = values
        self.context = context
        self.feedback = feedback
        self.folder = folder
        self.map = self.get("RasterLayer", "MAP")
        if self.map is None:
            raise core.QgsProcessingException(algorithm.invalidRasterError(values, "MAP"))
        self.arguments = ["--world"]
        self.terms = {"--world": "world coordinates"}
        """The dialog's word for each flag and file."""
        self.deliveries: dict[str, Callable[[], str]] = {}

    def get(self, kind: str, key: str) -> Any:
        return getattr(self.algorithm, f"parameterAs{kind}")(self.values, key, self.context)

    def has(self, key: str) -> bool:
        value = self.values.get(key)
        return not (value is None or value == core.NULL or value == "")

    def label(self, key: str) -> str:
        return f"“{self.algorithm.parameterDefinition(key).description()}”"

    def add(self, flag: str, value: object = None) -> None:
        self.arguments.append(flag if value is None else f"{flag}={value}")

    def add_option(self, option: Option) -> None:
        self.terms[option.flag] = self.label(option.key)
        if option.kind == "Switch":
            self.arguments += [option.flag] * self.get("Boolean", option.key)
        else:
            self.arguments += [f"{option.flag}={value}" for value in self._values_of(option)]

    def _values_of(self, option: Option) -> Iterator[object]:
        key = option.key
        if self.has(f"{key}_POINT"):
            point = self.algorithm.parameterAsPoint(self.values, f"{key}_POINT", self.context, self.map.crs())
            yield f"{point.x()!r},{point.y()!r}"
        if self.has(f"{key}_RASTER"):
            yield self.raster(f"{key}_RASTER")
        if not self.has(key):
            return
        if option.kind == "Burns":
            if self.has("BURN_COLUMN") == self.has("BURN_VALUE"):
                choices = f"{self.label('BURN_COLUMN')} or {self.label('BURN_VALUE')}"
                raise core.QgsProcessingException(f"{self.label(key)} needs either {choices}")
            if self.has("BURN_VALUE"):
                yield f"{self._shapes(key, '')}:{self.get('Double', 'BURN_VALUE')}"
            else:
                yield f"{self._shapes(key, self.get('String', 'BURN_COLUMN'))}:value"
        elif option.name == "id":
            yield "value"
        elif option.kind in ("Speeds", "Legend"):
            yield self._table(key)
        elif option.kind in LAYER_KINDS:
            yield self._shapes(key, self.get("String", "ID") if key in ("FROM", "TO") and self.has("ID") else "")
        elif option.kind == "Elevation":
            yield self.raster(key)
        elif option.kind == "Choice":
            yield option.form.split("|")[self.get("Enum", key)]
        else:
            yield self.get({"Number": "Double", "Count": "Int"}.get(option.kind, "String"), key)

    def _file(self, key: str, extension: str, name: Optional[str] = None) -> str:
        file = str(self.folder / f"{key.lower()}.{extension}")
        self.terms[file] = name or self.label(key)
        return file

    def _source(self, key: str) -> Any:
        source = self.get("Source", key)
        if source is None:
            raise core.QgsProcessingException(self.algorithm.invalidSourceError(self.values, key))
        return source

    def _features(self, source: Any) -> Iterator[Any]:
        # The command takes any polygon, valid or not.
        unchecked = core.QgsProcessingFeatureSource.Flag.FlagSkipGeometryValidityChecks
        for feature in source.getFeatures(core.QgsFeatureRequest(), unchecked):
            if self.feedback.isCanceled():
                raise core.QgsProcessingException("Cancelled")
            yield feature

    def _shapes(self, key: str, column: str) -> str:
        """A copy of the features that QGIS gives, so that selections, filters, joins and unsaved edits all count."""
        source = self._source(key)
        file = self._file(key, "gpkg", source.sourceName())
        index = source.fields().lookupField(column)
        fields = core.QgsFields()
        if column:
            if index < 0:
                raise core.QgsProcessingException(f"{source.sourceName()} has no column {column}")
            field = core.QgsField(source.fields().at(index))
            field.setName("value")
            fields.append(field)
            self.terms["column 'value'"] = f"column '{column}'"
        saving = core.QgsVectorFileWriter.SaveVectorOptions()
        saving.driverName, saving.layerOptions = "GPKG", ["SPATIAL_INDEX=NO"]
        any_type = core.QgsWkbTypes.Type.Unknown
        writer = core.QgsVectorFileWriter.create(
            file, fields, any_type, source.sourceCrs(), self.context.transformContext(), saving
        )
        for feature in self._features(source):
            geometry = feature.geometry()
            geometry.convertToStraightSegment()
            copy = core.QgsFeature(fields)
            copy.setGeometry(geometry)
            copy.setAttributes([feature[index]] if column else [])
            if not writer.addFeature(copy):
                raise core.QgsProcessingException(f"{source.sourceName()}: {writer.errorMessage()}")
        return file

    def _table(self, key: str) -> str:
        source = self._source(key)
        file = self._file(key, "csv", source.sourceName())
        rows = [["" if value == core.NULL else value for value in each.attributes()] for each in self._features(source)]
        # QGIS makes up titles for a table that has none.
        titles = [] if source.fields().names()[:1] == ["field_1"] else [source.fields().names()]
        with open(file, "w", newline="", encoding="utf-8") as out:
            csv.writer(out, delimiter=";").writerows(titles + rows)
        return file

    def raster(self, key: str) -> str:
        """The layer's own file, if that is a GeoTIFF which says all that QGIS knows; or else a copy."""
        layer = self.get("RasterLayer", key)
        if layer is None:
            raise core.QgsProcessingException(self.algorithm.invalidRasterError(self.values, key))
        data, file = layer.dataProvider(), Path(layer.source())
        bands = range(1, data.bandCount() + 1)
        is_as_saved = layer.crs() == data.crs() and not any(data.userNoDataValues(band) for band in bands)
        if is_as_saved and file.suffix.lower() in (".tif", ".tiff") and file.is_file():
            self.terms[str(file.absolute())] = layer.name()
            return str(file.absolute())
        if not data.xSize():
            raise core.QgsProcessingException(f"{layer.name()} has no cells of its own; export it as a GeoTIFF first")
        return self._copy(layer, self._file(key, "tif", layer.name()))

    def _copy(self, layer: Any, file: str) -> str:
        data, pipe = layer.dataProvider(), core.QgsRasterPipe()
        pipe.set(data.clone())
        writer = core.QgsRasterFileWriter(file)
        writer.setOutputFormat(core.QgsRasterFileWriter.driverForExtension(Path(file).suffix) or "GTiff")
        context = self.context.transformContext()
        if int(writer.writeRaster(pipe, data.xSize(), data.ySize(), data.extent(), layer.crs(), context)):
            raise core.QgsProcessingException(f"{layer.name()} cannot be written to {file}")
        return file

    def add_raster_output(self, flag: str, key: str) -> None:
        file = self.get("OutputLayer", key)
        if file:
            is_ours = Path(file).suffix.lower() in (".tif", ".tiff", ".asc")
            written = str(Path(file).absolute()) if is_ours else self._file(key, "tif")
            self.add(flag, written)
            self.deliveries[key] = lambda: file if is_ours else self._copy(core.QgsRasterLayer(written), file)

    def add_shapes_output(self, flag: str, key: str) -> None:
        if self.has(key):
            file = self._file(key, "gpkg")
            self.add(flag, file)
            self.deliveries[key] = lambda: self._deliver_shapes(key, core.QgsVectorLayer(file))

    def add_table_output(self, flag: str, key: str, text_columns: int = 0) -> None:
        if self.has(key):
            file = self._file(key, "csv")
            self.add(flag, file)
            self.deliveries[key] = lambda: self._deliver_table(key, file, text_columns)

    def _deliver_shapes(self, key: str, layer: Any) -> str:
        return self._fill(key, layer, self.map.crs(), layer.getFeatures())

    def _deliver_table(self, key: str, file: str, text_columns: int) -> str:
        with open(file, newline="", encoding="utf-8") as lines:
            rows = csv.reader(lines)
            kinds = [
                f"field={title}:{'string' if index < text_columns else 'double'}"
                for index, title in enumerate(next(rows))
            ]
            pattern = core.QgsVectorLayer("None?" + "&".join(kinds), "", "memory")

            def feature(row: list[str]) -> Any:
                numbers = [number if math.isfinite(number) else None for number in map(float, row[text_columns:])]
                made = core.QgsFeature(pattern.fields())
                made.setAttributes([*(text or None for text in row[:text_columns]), *numbers])
                return made

            return self._fill(key, pattern, core.QgsCoordinateReferenceSystem(), map(feature, rows))

    def _fill(self, key: str, pattern: Any, crs: Any, features: Any) -> str:
        sink, name = self.algorithm.parameterAsSink(
            self.values, key, self.context, pattern.fields(), pattern.wkbType(), crs
        )
        if sink is None:
            raise core.QgsProcessingException(self.algorithm.invalidSinkError(self.values, key))
        for feature in features:
            if not sink.addFeature(feature, core.QgsFeatureSink.Flag.FastInsert):
                raise core.QgsProcessingException(f"{self.label(key)} cannot be written: {sink.lastError()}")
        return str(name)

    def run(self, name: str) -> dict[str, Any]:
        printed = command.run([name, self.raster("MAP"), *self.arguments], self.terms, self.feedback)
        results: dict[str, Any] = {key: deliver() for key, deliver in self.deliveries.items()}
        for key, layer in results.items():
            styles.apply_when_loaded(self.context, layer, key)
        return {**results, "COST": float(printed)} if self.algorithm.outputDefinition("COST") else results
