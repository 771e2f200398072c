"""Icons are short texts, and only for show."""

import pytest

import fiefdom

KEYS = [
    "game.buildings.wall.icon",
    "game.units.knight.icon",
    "game.nations.horde.icon",
    "game.events.bandit_camp.icon",
]
PIRATE_FLAG = "\N{WAVING BLACK FLAG}\N{ZERO WIDTH JOINER}\N{SKULL AND CROSSBONES}\ufe0f"


@pytest.mark.parametrize("icon", [PIRATE_FLAG, "K", None])
def test_icons_do_not_change_the_digest(icon):
    scenario = fiefdom.load_scenario("skirmish", dict.fromkeys(KEYS, icon))
    assert scenario.game.units["knight"].icon == icon
    assert scenario.digest == fiefdom.load_scenario("skirmish").digest


@pytest.mark.parametrize(
    ("icon", "cause"),
    [
        ("", "1 to 8 characters"),
        ("x" * 9, "1 to 8 characters"),
        ("a\nb", "no control character"),
        ("\N{RIGHT-TO-LEFT OVERRIDE}", "no control character"),
    ],
)
def test_an_unusable_icon_is_refused(icon, cause, refusal):
    message = refusal("skirmish", {KEYS[0]: icon})
    assert KEYS[0] in message
    assert cause in message
