"""Tables and code, in Markdown."""


def code(value):
    return f"`{value}`"


def listing(names):
    return ", ".join(map(code, names))


def fenced(text, language="text"):
    return f"```{language}\n{text.rstrip()}\n```"


def paragraphs(parts):
    return "\n\n".join(part for part in parts if part) + "\n"


def table(heads, rows):
    """A table without its empty columns."""
    rows = [[str(cell).replace("|", "\\|") for cell in row] for row in rows]
    kept = [column for column in range(len(heads)) if any(row[column] for row in rows)]
    lines = [heads, ["---"] * len(heads), *rows] if rows else []
    return "\n".join(f"| {' | '.join(line[column] for column in kept)} |" for line in lines)
