"""fewest's Processing provider for QGIS. It turns a dialog into a command line, and runs the command."""

from .provider import Plugin


def classFactory(_interface: object) -> Plugin:
    return Plugin()
