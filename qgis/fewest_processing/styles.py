"""How each result looks when it is loaded."""

from typing import Any

from qgis.PyQt.QtGui import QColor

from qgis import core

RAMP = ("#fde725", "#5ec962", "#21918c", "#3b528b", "#440154")
"""Viridis, with yellow near."""


def _shade(layer: Any) -> None:
    """Most of the colours go to the lower costs."""
    data = layer.dataProvider()
    low, high = data.cumulativeCut(1, 0.0, 0.98, core.QgsRectangle(), 250_000)
    high = float(f"{high:.3g}")
    ramp = core.QgsColorRampShader(low, high)
    stops = [(low + (high - low) * (index / (len(RAMP) - 1)) ** 1.5, colour) for index, colour in enumerate(RAMP)]
    ramp.setColorRampItemList([ramp.ColorRampItem(value, QColor(colour), f"{value:.4g}") for value, colour in stops])
    shader = core.QgsRasterShader()
    shader.setRasterShaderFunction(ramp)
    renderer = core.QgsSingleBandPseudoColorRenderer(data, 1, shader)
    renderer.setClassificationMin(low)
    renderer.setClassificationMax(high)
    layer.setRenderer(renderer)


def _outline(colour: str, width: float) -> Any:
    return core.QgsFillSymbol.createSimple({"style": "no", "outline_color": colour, "outline_width": str(width)})


def _rings(layer: Any) -> None:
    """The nearer an isochrone, the bolder its line."""
    costs = sorted(layer.uniqueValues(layer.fields().lookupField("cost")))
    classes = [
        core.QgsRendererCategory(cost, _outline("#d7191c", 0.7 / (1 + index)), f"{cost:g}")
        for index, cost in enumerate(costs)
    ]
    layer.setRenderer(core.QgsCategorizedSymbolRenderer("cost", classes))


def _borders(layer: Any) -> None:
    layer.setRenderer(core.QgsSingleSymbolRenderer(_outline("black", 0.4)))


def _line(layer: Any) -> None:
    layer.setRenderer(
        core.QgsSingleSymbolRenderer(core.QgsLineSymbol.createSimple({"color": "#d7191c", "width": "0.7"}))
    )


STYLES = {"OUTPUT": _shade, "CORRIDORS": _shade, "ISOCHRONES": _rings, "CATCHMENTS": _borders, "LINES": _line}


class Stylist(core.QgsProcessingLayerPostProcessorInterface):
    alive: list["Stylist"] = []
    """Python would otherwise collect them before QGIS calls."""

    def __init__(self, key: str) -> None:
        super().__init__()
        self.key = key
        self.alive.append(self)

    def postProcessLayer(self, layer: Any, _context: Any, _feedback: Any) -> None:
        STYLES[self.key](layer)
        layer.triggerRepaint()


def apply_when_loaded(context: Any, layer: str, key: str) -> None:
    if key in STYLES and context.willLoadLayerOnCompletion(layer):
        context.layerToLoadOnCompletionDetails(layer).setPostProcessor(Stylist(key))
