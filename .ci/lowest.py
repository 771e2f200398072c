"""Print the lowest version that pyproject.toml allows of each requirement, for `pip install -r`.

PyTorch is left out: PyPI's builds of its older versions bring gigabytes of CUDA. So is the
extra `server`, whose lowest versions are the releases that it was written with.
"""

import re
import tomllib
from pathlib import Path

project = tomllib.loads((Path(__file__).parents[1] / "pyproject.toml").read_text())["project"]
extras = project["optional-dependencies"]
for requirement in project["dependencies"] + extras["train"] + extras["cluster"]:
    name, version = re.split(">=|,", requirement)[:2]
    if name != "torch":
        print(f"{name}=={version}")
