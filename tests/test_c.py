"""The C library as it is installed, used from outside the checkout."""

import ctypes
import math
import os
import re
import shutil
import subprocess

import pytest
from conftest import ROOT, need
from through_c import HEADER, load

CRATE = ROOT / "crates" / "fewest-c"
STRICT = ["-Wall", "-Wextra", "-Wpedantic", "-Wshadow", "-Werror"]
COMPILERS = {"c99": ["cc", "-std=c99", "-x", "c"], "c++17": ["c++", "-std=c++17", "-x", "c++"]}
EXAMPLES = [(source.name, language) for source in sorted(CRATE.glob("examples/*.c")) for language in COMPILERS]
# The threads of a batch outlive the program's `main`, and so may seem to hold memory.
VALGRIND = ["valgrind", "--quiet", "--error-exitcode=1", "--leak-check=full", "--errors-for-leak-kinds=definite"]


def run(*words, **options):
    done = subprocess.run(words, capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.fixture(scope="module")
def prefix(tmp_path_factory):
    need("cmake")
    folder = tmp_path_factory.mktemp("c")
    # With the command selected too, the dependencies keep the features that they are already built with.
    cargo = folder / "cargo"
    cargo.write_text('#!/bin/sh\nexec cargo "$@" --package fewest-cli\n')
    cargo.chmod(0o755)
    # CMake's own build must bring this back.
    (ROOT / "target" / "debug" / "libfewest_c.a").unlink(missing_ok=True)
    settings = [f"-DCARGO={cargo}", "-DFEWEST_PROFILE=dev", "-DCMAKE_INSTALL_LIBDIR=lib"]
    run("cmake", "-S", CRATE, "-B", folder / "build", *settings)
    run("cmake", "--build", folder / "build")
    run("cmake", "--install", folder / "build", "--prefix", folder / "prefix")
    return folder / "prefix"


@pytest.fixture
def outside(prefix, tmp_path, monkeypatch):
    for part in ["examples", "tests", "csharp"]:
        shutil.copytree(CRATE / part, tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PKG_CONFIG_PATH", str(prefix / "lib" / "pkgconfig"))
    return os.environ | {"LD_LIBRARY_PATH": str(prefix / "lib")}


@pytest.mark.parametrize("source, language", [*EXAMPLES, ("classes.cpp", "c++17"), ("contract.c", "c99")])
def test_by_pkg_config_under_valgrind(source, language, outside):
    need("pkg-config", "valgrind", COMPILERS[language][0])
    flags = run("pkg-config", "--cflags", "--libs", "fewest").split()
    run(*COMPILERS[language], *STRICT, "-pthread", source, *flags, "-lm", "-o", "program")
    run(*VALGRIND, "./program", env=outside)


def test_by_cmake(prefix, outside):
    run("cmake", "-S", ".", "-B", "build", f"-DCMAKE_PREFIX_PATH={prefix}")
    run("cmake", "--build", "build")
    assert run("build/first") == run("build/first_static") == "7, over 4 cells\n"
    assert run("build/turn") == "5, over 6 cells\n"
    poses = [[float(number) for number in line.split()] for line in run("build/nav2").splitlines()]
    assert (poses[0][:2], poses[-1]) == ([-0.975, 0.025], [1.025, 0.025, 1.57])
    assert min(math.hypot(x - 0.025, y - 0.025) for x, y, _ in poses) > 0.15


def test_the_classes_compile_without_exceptions(outside):
    flags = run("pkg-config", "--cflags", "fewest").split()
    run(*COMPILERS["c++17"], *STRICT, "-fno-exceptions", "-fsyntax-only", "nav2.cpp", *flags)


def test_from_csharp(outside):
    need("mcs", "mono")
    run("mcs", "-warnaserror", "-out:example.exe", "Fewest.cs", "Example.cs")
    assert "nowhere.tmx" in run("mono", "example.exe", env=outside)


def test_every_call_refuses_nulls():
    library = load()
    calls = re.findall(r"^fewest_status (\w+)\(", HEADER, re.MULTILINE)
    assert len(calls) > 60
    for name in calls:
        call = getattr(library, name)
        assert call(*(kind() for kind in call.argtypes)) == 1, name
        assert b"is NULL" in library.fewest_message(), name
    for name in re.findall(r"^void (\w+_free)\(", HEADER, re.MULTILINE):
        getattr(library, name)(ctypes.c_void_p())
