"""The generated parts of the manual, as Markdown. They reach Fiefdom by its public names alone."""
