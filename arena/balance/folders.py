"""The two files that a balance report leaves in its folder."""

import json
import os
import tempfile
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from fiefdom.configs.errors import InputError
from fiefdom.configs.files import write_text
from fiefdom.configs.scenario import Scenario
from fiefdom.viewer.balance import render_balance

JSON_FILE, PAGE_FILE = "balance.json", "balance.html"
FORMAT_VERSION = 1


def prepare_folder(folder: Path, overwrite: bool) -> None:
    """Make the folder, and refuse one in which a report would replace anything unasked."""
    for path in (folder / JSON_FILE, folder / PAGE_FILE):
        if os.path.lexists(path) and not overwrite:
            raise InputError(f"{path} exists; choose another folder, or give --overwrite")
    try:
        folder.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()  # now, and not once the games are played
    except OSError as error:
        raise InputError(f"cannot write to {folder}: {error.strerror}") from None


def write_files(folder: Path, report: Mapping[str, Any], scenarios: Sequence[Scenario]) -> None:
    stored = {
        "format": "fiefdom-balance",
        "version": FORMAT_VERSION,
        "report": report,
        "scenarios": [scenario.model_dump(mode="json") for scenario in scenarios],
    }
    texts = {JSON_FILE: json.dumps(stored, indent=2) + "\n", PAGE_FILE: render_balance(report)}
    for name, text in texts.items():
        write_text(folder / name, text)
