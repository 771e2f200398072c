"""The `fiefdom` command: arguments in, tables out."""
