"""Finding the command, and running it with progress, cancelling, and its messages in the dialog's terms."""

import os
import queue
import re
import shutil
import subprocess
import sysconfig
import threading
from collections.abc import Iterable
from pathlib import Path
from typing import Optional

from processing.core.ProcessingConfig import ProcessingConfig
from qgis.core import QgsProcessingException, QgsProcessingFeedback

SETTING = "FEWEST_COMMAND"
"""The name of a Processing setting, and of a variable of the environment."""
HOW_TO_GET_IT = (
    "The fewest command was not found. In a copy of fewest's source, run `cargo install --path crates/fewest-cli` or "
    "`pip install .`. If it is installed, name it under Settings ▸ Options ▸ Processing ▸ Providers ▸ fewest."
)
NO_PATH = 1
"""The command's status."""
SECONDS_BETWEEN_LOOKS = 0.05


def find() -> str:
    """A program that is started from a desktop often lacks the folders that installers add to the path."""
    folders = [os.environ.get("PATH", ""), sysconfig.get_path("scripts")]
    folders += [str(Path.home() / folder / "bin") for folder in (".cargo", ".local")]
    named = ProcessingConfig.getSetting(SETTING) or os.environ.get(SETTING) or "fewest"
    found = shutil.which(named, path=os.pathsep.join(folders))
    if found is None:
        raise QgsProcessingException(HOW_TO_GET_IT)
    return found


def reworded(message: str, terms: dict[str, str]) -> str:
    """A message, with the dialog's word for each flag and file."""
    pattern = "|".join(re.escape(term) + r"(?![\w-])" for term in sorted(terms, key=len, reverse=True))
    return re.sub(pattern, lambda found: terms[found[0]], message)


def run(arguments: list[str], terms: dict[str, str], feedback: QgsProcessingFeedback) -> str:
    """Returns what the command printed. No shell sees the arguments."""
    # QGIS points these at its own Python, and the command may be a script of another.
    environment = {name: value for name, value in os.environ.items() if name not in ("PYTHONHOME", "PYTHONPATH")}
    line = [find(), *arguments]
    feedback.pushCommandInfo(subprocess.list2cmdline(line))
    with subprocess.Popen(
        line,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        env={**environment, "FEWEST_PROGRESS": "1"},
        encoding="utf-8",
        errors="replace",
        creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
    ) as process:
        assert process.stdout and process.stderr
        said = _follow(process, process.stderr, terms, feedback)
        printed = process.stdout.read()
    if feedback.isCanceled():
        raise QgsProcessingException("Cancelled")
    if process.returncode == NO_PATH:
        raise QgsProcessingException(". ".join(["There is no path", *said[-1:]]))
    if process.returncode:
        raise QgsProcessingException(said[-1] if said else f"fewest ended with the status {process.returncode}")
    return printed


def _follow(
    process: "subprocess.Popen[str]", errors: Iterable[str], terms: dict[str, str], feedback: QgsProcessingFeedback
) -> list[str]:
    """Shows progress and notes until the command ends, and returns what it said of a failure."""
    lines: queue.Queue[Optional[str]] = queue.Queue()

    def read() -> None:
        for line in errors:
            lines.put(line)
        lines.put(None)

    threading.Thread(target=read, daemon=True).start()
    said: list[str] = []
    while True:
        if feedback.isCanceled():
            process.terminate()
        try:
            line = lines.get(timeout=SECONDS_BETWEEN_LOOKS)
        except queue.Empty:
            continue
        if line is None:
            return said
        kind, _, words = reworded(line.strip(), terms).partition(": ")
        sentence = words[:1].upper() + words[1:]
        if kind == "progress":
            feedback.setProgress(float(words))
        elif kind == "error" or words.startswith("there would be a path"):
            said.append(sentence if words.startswith("there ") else words)
        elif kind in ("note", "warning", "explain"):
            (feedback.pushWarning if kind == "warning" else feedback.pushInfo)(words)
