"""`fiefdom list`."""

from fiefdom.configs.catalogue import shipped
from fiefdom.configs.parsing.documents import read_document

from .common import JsonOption, console, emit_json, plain_table


def list_shipped(as_json: JsonOption = False) -> None:
    """Show the shipped scenarios, games, agents and training presets."""
    from fiefdom.agents.specs import describe_shipped, shipped_names
    from fiefdom.configs.loader import load_game, load_scenario

    sections = {
        "scenarios": {name: load_scenario(name).description for name in shipped("scenario")},
        "games": {name: load_game(name).description for name in shipped("game")},
        "agents": {name: describe_shipped(name) for name in shipped_names()},
        "presets": {
            name: read_document(file).data["description"]
            for name, file in shipped("preset").items()
        },
    }
    if as_json:
        emit_json(sections)
        return
    table = plain_table("", "")
    for title, descriptions in sections.items():
        table.add_row(title, style="bold")
        for name, description in descriptions.items():
            table.add_row(f"  {name}", description)
    console().print(table)
