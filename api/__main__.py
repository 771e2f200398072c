"""`python -m fiefdom` is the `fiefdom` command."""

from fiefdom.cli.main import main

if __name__ == "__main__":
    main()
