# These use the tools of the active environment, which are the ones that CI runs.
repos:
  - repo: local
    hooks:
      - {id: ruff, name: ruff, entry: ruff check --fix --force-exclude, language: system, types: [python]}
      - {id: format, name: format, entry: ruff format --force-exclude, language: system, types: [python]}
      - {id: mypy, name: mypy, entry: mypy, language: system, types: [python], pass_filenames: false}
