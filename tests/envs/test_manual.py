"""docs/environments.md is true."""

import re
from pathlib import Path

from fiefdom.envs.batch import BatchEnv, Step
from fiefdom.envs.options import EnvOptions

PAGE = (Path(__file__).parents[2] / "docs" / "environments.md").read_text(encoding="utf-8")


def test_every_option_field_and_group_heads_a_row():
    heads = re.findall(r"^\| ([^|]+)", PAGE, re.MULTILINE)
    listed = set(re.findall(r"`(\w+)`", " ".join(heads)))
    assert {
        *EnvOptions.__annotations__,
        *Step._fields,
        *(
            group
            for name in ("skirmish", "teams", "polis")
            for group in BatchEnv(name).feature_groups
        ),
    } <= listed
