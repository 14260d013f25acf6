"""A dialog's parameters, made from the declarations of the options."""

import json
from pathlib import Path
from typing import Any, NamedTuple

from qgis import core

FLAG = core.QgsProcessingParameterDefinition.Flag
SOURCES = core.QgsProcessing.SourceType
NUMBER = core.QgsProcessingParameterNumber.Type

LABELS = {
    "from": "Starts",
    "to": "Goals",
    "id": "Column that names them",
    "inward": "Travel toward the sources",
    "speeds": "Table of speeds by class",
    "legend": "Table of costs by class",
    "burn": "Shapes to burn in, such as roads",
    "barrier": "Barriers, such as rivers",
    "slope": "What slope does",
    "max_slope": "Greatest slope, in percent",
    "size": "Width of the strip, in cells",
    "neighbours": "Link all neighbours",
}
"""Any other option is called by its name."""
LEFT_OUT = {"world", "format", "transform", "crs", "titles", "level", "layer", "unknown", "one_way", "door", "collect"}
LEFT_OUT |= {"floors"}
"""QGIS knows a layer's format and place, and rasters have no letters, levels or floors."""
LAYER_KINDS = {"Place": SOURCES.TypeVectorAnyGeometry, "Shapes": SOURCES.TypeVectorAnyGeometry}
LAYER_KINDS |= {"Burns": SOURCES.TypeVectorAnyGeometry, "Speeds": SOURCES.TypeVector, "Legend": SOURCES.TypeVector}


class Option(NamedTuple):
    name: str
    kind: str
    help: str
    form: str
    default: str
    calls: list[str]

    @property
    def flag(self) -> str:
        return "--" + self.name.replace("_", "-")

    @property
    def key(self) -> str:
        return self.name.upper()


OPTIONS = [Option(**each) for each in json.loads(Path(__file__).with_name("declared.json").read_bytes())["options"]]


def options_of(call: str) -> list[Option]:
    return [each for each in OPTIONS if each.name not in LEFT_OUT and {call, "a map"} & set(each.calls)]


def described(parameter: Any, help_: str, is_advanced: bool = False) -> Any:
    parameter.setHelp(help_)
    if is_advanced:
        parameter.setFlags(parameter.flags() | FLAG.FlagAdvanced)
    return parameter


def parameters_of(option: Option, labels: dict[str, str], is_advanced: bool) -> list[Any]:
    """The option's own parameter, and any that go with it."""
    label = {**LABELS, **labels}.get(option.name, option.name.replace("_", " ").capitalize())
    help_ = option.help + (f" The default is {option.default}." if option.default else "")
    if option.name in ("from", "to"):
        point = core.QgsProcessingParameterPoint(f"{option.key}_POINT", f"{label}: a point on the map", optional=True)
        raster = core.QgsProcessingParameterRasterLayer(f"{option.key}_RASTER", f"{label}: a raster", optional=True)
        return [
            described(_own(option, label), "Points, lines or polygons."),
            described(point, "In place of a layer, or beside it."),
            described(raster, "The cells that are neither 0 nor NoData. Each positive integer is a zone.", True),
        ]
    parameters = [described(_own(option, label), help_, is_advanced)]
    if option.kind == "Burns":
        column = core.QgsProcessingParameterField("BURN_COLUMN", "Column of their classes", None, "BURN", optional=True)
        number = core.QgsProcessingParameterNumber("BURN_VALUE", "One class or cost for all", NUMBER.Double, None, True)
        parameters.append(described(column, "Each shape's class in the table, or else its cost.", is_advanced))
        parameters.append(described(number, "In place of a column.", is_advanced))
    return parameters


def _own(option: Option, label: str) -> Any:
    key = option.key
    if option.name == "id":
        return core.QgsProcessingParameterField(key, label, None, "FROM", optional=True)
    if option.kind in LAYER_KINDS:
        return core.QgsProcessingParameterFeatureSource(key, label, [LAYER_KINDS[option.kind]], optional=True)
    if option.kind == "Elevation":
        return core.QgsProcessingParameterRasterLayer(key, label, optional=True)
    if option.kind == "Switch":
        return core.QgsProcessingParameterBoolean(key, label, False)
    if option.kind in ("Number", "Count"):
        kind = NUMBER.Double if option.kind == "Number" else NUMBER.Integer
        return core.QgsProcessingParameterNumber(key, label, kind, None, True)
    if option.kind == "Choice":
        return core.QgsProcessingParameterEnum(key, label, option.form.split("|"), optional=True)
    if option.kind in ("File", "Pairs"):
        return core.QgsProcessingParameterFile(key, label, optional=True)
    return core.QgsProcessingParameterString(key, label, optional=True)
