"""Games and scenarios, and the few helpers that every layer needs.

- `games/`, `scenarios/`, `presets/`, `policies/`, `templates/`: the files that ship.
- `catalogue` finds them by name, `loader` loads them, and `variation` makes variants.
- `schema/` defines and checks their keys, `parsing/` reads the YAML, and `limits` bounds the sizes.
- `errors`, `files`, `text` and `version` serve all layers.
"""
