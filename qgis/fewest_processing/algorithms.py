"""The five algorithms. Each says which options are usual, and what it writes."""

import tempfile
from pathlib import Path
from typing import Any

from qgis import core

from .job import Job
from .parameters import SOURCES, described, options_of, parameters_of

OF_EVERY_MAP = ("speeds", "legend", "burn", "barrier", "elevation", "slope", "snap")


class Algorithm(core.QgsProcessingAlgorithm):
    key: str
    title: str
    command: str
    """The command's name, which is that of the call among the options too."""
    usual: tuple[str, ...]
    """The options that are not under Advanced, in order."""
    labels: dict[str, str] = {}

    def name(self) -> str:
        return self.key

    def displayName(self) -> str:
        return self.title

    def shortHelpString(self) -> str:
        return " ".join((self.__doc__ or "").split())

    def createInstance(self) -> "Algorithm":
        return type(self)()

    def initAlgorithm(self, _configuration: Any = None) -> None:
        raster = core.QgsProcessingParameterRasterLayer("MAP", "Costs, or classes of land")
        self.addParameter(
            described(raster, "The cost of a unit of length in each cell, or its class. NoData is a wall.")
        )
        order = [*self.usual, *OF_EVERY_MAP]
        place = {name: index for index, name in enumerate(order)}
        for option in sorted(options_of(self.command), key=lambda option: place.get(option.name, len(order))):
            for parameter in parameters_of(option, self.labels, option.name not in order):
                self.addParameter(parameter)
        for parameter in self.own_parameters():
            self.addParameter(parameter)
        if self.command in ("path", "network"):
            self.addOutput(core.QgsProcessingOutputNumber("COST", "Cost"))

    def processAlgorithm(self, values: dict[str, Any], context: Any, feedback: Any) -> dict[str, Any]:
        with tempfile.TemporaryDirectory(dir=core.QgsProcessingUtils.tempFolder()) as folder:
            job = Job(self, values, context, feedback, Path(folder))
            for option in options_of(self.command):
                job.add_option(option)
            self.add_own(job)
            return job.run(self.command)

    def own_parameters(self) -> list[Any]:
        raise NotImplementedError

    def add_own(self, job: Job) -> None:
        raise NotImplementedError


def _sink(key: str, label: str, kind: Any, is_optional: bool = False) -> Any:
    return core.QgsProcessingParameterFeatureSink(
        key, label, kind, optional=is_optional, createByDefault=not is_optional
    )


class TravelTime(Algorithm):
    """The cost from every cell to its nearest source, in minutes if there is a table of speeds. It also gives the
    sources' catchments, isochrones, and the people within each."""

    key, title, command = "traveltime", "Travel time", "field"
    usual = ("from", "id", "inward", "skip_walls", "limit")
    labels = {"from": "Sources"}

    def own_parameters(self) -> list[Any]:
        costs = core.QgsProcessingParameterString("COSTS", "Costs of the isochrones", optional=True)
        people = core.QgsProcessingParameterRasterLayer("POPULATION", "Population", optional=True)
        return [
            described(costs, "As in 30,60,120."),
            core.QgsProcessingParameterBoolean("BY_SOURCE", "Split the isochrones by source", False),
            described(people, "People in each cell, on any grid."),
            core.QgsProcessingParameterRasterDestination("OUTPUT", "Travel time"),
            _sink("CATCHMENTS", "Catchments", SOURCES.TypeVectorPolygon, True),
            core.QgsProcessingParameterFeatureSink(
                "ISOCHRONES", "Isochrones", SOURCES.TypeVectorPolygon, optional=True
            ),
            core.QgsProcessingParameterFeatureSink("TABLE", "People by source", SOURCES.TypeVector, optional=True),
        ]

    def add_own(self, job: Job) -> None:
        """The isochrones and the table are made only if there is something to make them from."""
        job.terms |= {"--isochrones": job.label("COSTS"), "--population": job.label("POPULATION")}
        job.add_raster_output("--out", "OUTPUT")
        job.add_shapes_output("--labels", "CATCHMENTS")
        counts = job.has("POPULATION") and job.has("TABLE")
        outlines = job.has("COSTS") and job.has("ISOCHRONES")
        if counts:
            job.add("--population", job.raster("POPULATION"))
            job.add_table_output("--table", "TABLE", 1)
        if outlines:
            job.add_shapes_output("--out", "ISOCHRONES")
            job.arguments += ["--by-source"] * job.get("Boolean", "BY_SOURCE")
        if job.has("COSTS") and (counts or outlines):
            job.add("--isochrones", "".join(job.get("String", "COSTS").split()))


class LeastCostPath(Algorithm):
    """The cheapest route from any start to any goal. With an elevation, its profile has the distance along it, the
    height, the grade and the cost so far."""

    key, title, command = "path", "Least-cost path", "path"
    usual = ("from", "to", "moves", "max_slope", "turn", "size")

    def own_parameters(self) -> list[Any]:
        return [_sink("LINES", "Route", SOURCES.TypeVectorLine), _sink("PROFILE", "Profile", SOURCES.TypeVector, True)]

    def add_own(self, job: Job) -> None:
        job.add_shapes_output("--out", "LINES")
        job.add_table_output("--out", "PROFILE")


class Corridor(Algorithm):
    """For every cell, the cost of the best path from a start to a goal by way of it."""

    key, title, command = "corridor", "Corridor", "corridor"
    usual = ("from", "to", "slack", "limit")

    def own_parameters(self) -> list[Any]:
        return [core.QgsProcessingParameterRasterDestination("OUTPUT", "Corridor")]

    def add_own(self, job: Job) -> None:
        job.add_raster_output("--out", "OUTPUT")


class Network(Algorithm):
    """The cheapest links that join all zones, or the links between all neighbours; and the mosaic of their
    corridors."""

    key, title, command = "network", "Network", "network"
    usual = ("from", "id", "neighbours", "slack")
    labels = {"from": "Zones"}

    def own_parameters(self) -> list[Any]:
        return [
            core.QgsProcessingParameterBoolean("ALL_PAIRS", "Link every two zones", False),
            _sink("LINES", "Links", SOURCES.TypeVectorLine),
            core.QgsProcessingParameterRasterDestination("CORRIDORS", "Corridors", None, True, False),
        ]

    def add_own(self, job: Job) -> None:
        job.terms |= {"--all-pairs": job.label("ALL_PAIRS"), "--corridors": job.label("CORRIDORS")}
        job.arguments += ["--all-pairs"] * job.get("Boolean", "ALL_PAIRS")
        job.add_shapes_output("--out", "LINES")
        job.add_raster_output("--corridors", "CORRIDORS")


class CostMatrix(Algorithm):
    """The cost from each start to each goal, or with no goals, between the starts. It is empty where there is no
    path."""

    key, title, command = "matrix", "Cost matrix", "matrix"
    usual = ("from", "to", "id", "limit")

    def own_parameters(self) -> list[Any]:
        return [_sink("TABLE", "Costs", SOURCES.TypeVector)]

    def add_own(self, job: Job) -> None:
        job.add_table_output("--out", "TABLE", 2)


ALGORITHMS = (TravelTime, LeastCostPath, Corridor, Network, CostMatrix)
