"""Answers one case of the shared table through the C library, with the types that its header declares."""

import ctypes
import functools
import re
import sys
from contextlib import ExitStack
from pathlib import Path

from conftest import ROOT

HEADER = (ROOT / "crates" / "fewest-c" / "include" / "fewest.h").read_text()
KINDS = {
    int(number): name.lower()
    for name, number in re.findall(r"FEWEST_(\w+) = (\d+)", HEADER.split("enum fewest_status")[1].split("}")[0])
}
UNLISTED = [None, ctypes.c_size_t(-1)]
Listener = ctypes.CFUNCTYPE(None, ctypes.c_int32, ctypes.c_char_p, ctypes.c_void_p)


class Cell(ctypes.Structure):
    _fields_ = [("row", ctypes.c_int32), ("col", ctypes.c_int32)]


class Point(ctypes.Structure):
    _fields_ = [("x", ctypes.c_double), ("y", ctypes.c_double)]


class Refusal(Exception):
    pass


BY_VALUE = {"size_t": ctypes.c_size_t, "double": ctypes.c_double, "bool": ctypes.c_bool}
BY_VALUE |= {"fewest_cell": Cell, "fewest_point": Point, "fewest_listener": Listener}


@functools.cache
def load():
    library = ctypes.CDLL(ROOT / "target" / "debug" / f"libfewest_c.{'dylib' if sys.platform == 'darwin' else 'so'}")
    for name, parameters in re.findall(r"^(?:fewest_status|void) (\w+)\(([^)]*)\)", HEADER, re.MULTILINE):
        kinds = [ctypes.c_void_p if "*" in each else BY_VALUE[each.split()[-2]] for each in parameters.split(",")]
        getattr(library, name).argtypes = kinds
    library.fewest_message.restype = ctypes.c_char_p
    return library


def call(name, *arguments):
    encoded = [str(each).encode() if isinstance(each, str | Path) else each for each in arguments]
    if status := getattr(load(), f"fewest_{name}")(*encoded):
        raise Refusal(KINDS[status], load().fewest_message().decode())


def make(handles, kind, name, *arguments):
    made = ctypes.c_void_p()
    call(name, *arguments, ctypes.byref(made))
    handles.callback(getattr(load(), f"fewest_{kind}_free"), made)
    return made


def set_option(options, name, value, is_world):
    is_place = name in ("from", "to", "avoid", "no_exit", "via")
    if name == "penalty":
        for cell, cost in value:
            call("options_add_penalty", options, ctypes.byref(Cell(*cell)), 1, cost)
    elif is_place and isinstance(value, Path):
        call("options_add_places", options, name, value)
    elif is_place and is_world:
        call("options_add_points", options, name, ctypes.byref(Point(*value)), 1)
    elif is_place and all(isinstance(number, int) for number in value):
        call("options_add_cells", options, name, ctypes.byref(Cell(*value)), 1)
    elif isinstance(value, tuple | list):
        call("options_set_numbers", options, name, (ctypes.c_double * len(value))(*value), len(value))
    elif isinstance(value, bool):
        call("options_set_switch", options, name, value)
    elif isinstance(value, int | float):
        call("options_set_number", options, name, value)
    elif isinstance(value, dict):
        call("options_set_text", options, name, ",".join(f"{door}={key}" for door, key in value.items()))
    else:
        call("options_set_text", options, name, "none" if value is None else value)


def answer(asked, file, map_options, question, notices):
    listener = Listener(lambda _, message, __: notices.append(message.decode()))
    with ExitStack() as handles:
        of_map, of_question = (make(handles, "options", "options_new") for _ in range(2))
        for options, given in [(of_map, map_options), (of_question, question)]:
            for name, value in given.items():
                set_option(options, name, value, map_options.get("world"))
        call("options_on_notice", of_map, listener, None)
        level = make(handles, "map", "map_read", file, of_map)
        if asked == "path":
            path = make(handles, "path", "map_path_any", level, *UNLISTED, *UNLISTED, of_question)
            cost = ctypes.c_double()
            return (call("path_cost", path, ctypes.byref(cost)) or [cost.value]) if path else None
        rows, cols = ctypes.c_size_t(), ctypes.c_size_t()
        call("map_shape", level, ctypes.byref(rows), ctypes.byref(cols))
        numbers = ((ctypes.c_int32 if asked == "labels" else ctypes.c_double) * (rows.value * cols.value))()
        if asked == "corridor":
            call("map_corridor", level, *UNLISTED, *UNLISTED, of_question, numbers, len(numbers))
        else:
            field = make(handles, "field", "map_field", level, *UNLISTED, of_question)
            call("field_labels" if asked == "labels" else "field_distances", field, numbers, len(numbers))
        return list(numbers)
