"""Options as users give them, turned into what `_core` takes. `_declared` has their names and types."""

import inspect
import os
from collections.abc import Callable, Mapping
from typing import Any, TypeVar

import numpy as np

from . import _core, _edges, _shapes
from ._arrays import UNSAID
from ._declared import DEFAULTS, KINDS, MapOptions
from ._edges import Typed

MAP_OPTIONS = frozenset(MapOptions.__annotations__) - {"threads"}
"""The options that a call which makes a map and asks it gives to the map."""

ARRAY_DEFAULTS = {"moves": 4, "corners": "never", "model": "enter"}

_Call = TypeVar("_Call", bound=Callable[..., Any])


def takes(options: type, **defaults: object) -> Callable[[_Call], _Call]:
    """Shows a call's `**options` one by one in its signature, for `help` and for editors that ask at run time.

    Named parameters would slow every call.
    """

    def sign(call: _Call) -> _Call:
        signature = inspect.signature(call)
        named = [parameter for parameter in signature.parameters.values() if parameter.kind != parameter.VAR_KEYWORD]
        for name in options.__annotations__:
            default = {**DEFAULTS, "wall": UNSAID, **defaults}.get(name)
            named.append(inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, default=default))
        vars(call)["__signature__"] = signature.replace(parameters=named)
        return call

    return sign


def tidy(options: Any, typed: Typed) -> dict[str, Any]:
    """Converts, in place, the options whose types are Python's own. `typed` converts a place."""
    tidied: dict[str, Any] = options
    for name, value in tidied.items():
        convert = _CONVERTERS.get(KINDS.get(name, ""))
        if convert is not None and value is not None:
            tidied[name] = convert(name, value, typed)
    return tidied


def legend_text(legend: Any) -> Any:
    """A dictionary as the text of a legend. Anything else stays as it is."""
    if not isinstance(legend, Mapping):
        return os.fspath(legend) if isinstance(legend, os.PathLike) else legend
    return ",".join(f"{_key_text(key)}={value}" for key, value in legend.items())


def _key_text(key: Any) -> str:
    return f"{key[0]}-{key[-1]}" if isinstance(key, range) and key.step == 1 and key else str(key)


def _items(given: Any) -> Any:
    return given.items() if isinstance(given, Mapping) else given


def _arrows(_: str, given: Any, typed: Typed) -> Any:
    return given if isinstance(given, bool | np.bool_ | str) else [(way, typed(cells)) for way, cells in _items(given)]


def _doors(_: str, given: Any, typed: Typed) -> Any:
    return given if isinstance(given, str) else [(typed(doors), typed(keys)) for doors, keys in _items(given)]


def _speeds(_: str, given: Any, __: Typed) -> Any:
    if hasattr(given, "to_csv"):
        return _core.Place.of_text(given.to_csv(index=False))
    return [(_key_text(key), travel) for key, travel in given.items()] if isinstance(given, Mapping) else given


_CONVERTERS: dict[str, Callable[[str, Any, Typed], Any]] = {
    "place": lambda _, given, typed: typed(given),
    "legend": lambda _, given, __: legend_text(given),
    "speeds": _speeds,
    "shapes": lambda _, given, __: _shapes.each(given),
    "burns": lambda _, given, __: [(_shapes.each(shapes), cost) for shapes, cost in _items(given)],
    "pairs": _edges.pairs,
    "arrows": _arrows,
    "doors": _doors,
}
