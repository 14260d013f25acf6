"""Runs in QGIS's own Python, in a copy of the examples: what a dialog can give, and `qgis_process` cannot."""

import json
import sys
from pathlib import Path

from qgis import core

application = core.QgsApplication([], False)
application.initQgis()
sys.path += [str(Path(application.pkgDataPath()) / "python" / "plugins"), sys.argv[1]]

import fewest_processing  # noqa: E402
import processing  # noqa: E402

plugin = fewest_processing.classFactory(None)
plugin.initProcessing()
project = core.QgsProject.instance()
found = {}

land = core.QgsRasterLayer("examples/island.tif", "Land")
scratch = core.QgsVectorLayer("Point?crs=EPSG:4326&field=fid:string", "$(touch hacked); --out x", "memory")
scratch.startEditing()
for name, x, y in [("West", 60.07, -20.09), ("North", 60.2, -20.05), ("Sea", 60.001, -20.001)]:
    feature = core.QgsFeature(scratch.fields())
    feature.setGeometry(core.QgsGeometry.fromPointXY(core.QgsPointXY(x, y)))
    feature.setAttributes([name])
    scratch.addFeature(feature)
project.addMapLayers([land, scratch])
scratch.selectByExpression("fid != 'Sea'")
selected = core.QgsProcessingFeatureSourceDefinition(scratch.id(), True)

table = processing.run("fewest:matrix", {"MAP": land, "FROM": selected, "ID": "fid", "TABLE": "memory:"})["TABLE"]
found["matrix"] = [feature.attributes() for feature in table.getFeatures()]
try:
    processing.run("fewest:matrix", {"MAP": land, "FROM": scratch, "TABLE": "memory:"})
except core.QgsProcessingException as error:
    found["error"] = str(error)

outputs = dict.fromkeys(["OUTPUT", "CATCHMENTS", "ISOCHRONES"], "TEMPORARY_OUTPUT")
before = set(project.mapLayers())
processing.runAndLoadResults("fewest:traveltime", {"MAP": land, "FROM": selected, "COSTS": "30, 60", **outputs})
found["styles"] = {
    layer.name(): layer.renderer().type() for key, layer in project.mapLayers().items() if key not in before
}

slow = {"MAP": land, "FROM": selected, "OUTPUT": "slow.tif", "BREAK_WALLS": 9, "TURN": 1, "RUN": "1..20"}
feedback = core.QgsProcessingFeedback()
feedback.progressChanged.connect(feedback.cancel)
try:
    processing.run("fewest:traveltime", slow, feedback=feedback)
except core.QgsProcessingException as error:
    found["cancelled"] = [str(error), feedback.progress() > 0, Path("slow.tif").exists()]

algorithm = application.processingRegistry().algorithmById("fewest:path")
advanced = core.QgsProcessingParameterDefinition.Flag.FlagAdvanced
found["parameters"] = {
    each.name(): [bool(each.flags() & advanced), each.help()] for each in algorithm.parameterDefinitions()
}
Path("found.json").write_text(json.dumps(found))
