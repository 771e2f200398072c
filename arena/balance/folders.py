"""The two files that a balance report leaves in its folder."""

import json
import os
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from fiefdom.configs.errors import InputError
from fiefdom.configs.files import FileKind, check_replaceable, write_text
from fiefdom.configs.schema.scenario import Scenario
from fiefdom.viewer.balance import render_balance
from fiefdom.viewer.report import report_kind

from ..stores import claim_folder

JSON_FILE, PAGE_FILE = "balance.json", "balance.html"
FILES = {JSON_FILE: FileKind.stamped("balance"), PAGE_FILE: report_kind("balance report")}
FORMAT_VERSION = 1


@contextmanager
def report_folder(folder: Path, overwrite: bool) -> Iterator[None]:
    """Hold the folder for one report. Refuse one in which that would replace anything unasked."""
    _check_files(folder, overwrite)  # so that a refusal leaves no lock file
    with claim_folder(folder, ".balance.lock"):
        _check_files(folder, overwrite)
        yield


def _check_files(folder: Path, overwrite: bool) -> None:
    for name, kind in FILES.items():
        check_replaceable(folder / name, kind)
        if os.path.lexists(folder / name) and not overwrite:
            raise InputError(f"{folder / name} exists; choose another folder, or give --overwrite")


def write_files(folder: Path, report: Mapping[str, Any], scenarios: Sequence[Scenario]) -> None:
    stored = {
        "format": "fiefdom-balance",
        "version": FORMAT_VERSION,
        "report": report,
        "scenarios": [scenario.model_dump(mode="json") for scenario in scenarios],
    }
    texts = {JSON_FILE: json.dumps(stored, indent=2) + "\n", PAGE_FILE: render_balance(report)}
    for name, text in texts.items():
        write_text(folder / name, FILES[name], text)
