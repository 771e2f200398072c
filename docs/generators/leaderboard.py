"""The leaderboard, from the files that `fiefdom benchmark --out` wrote."""

from itertools import groupby
from pathlib import Path
from statistics import median

import fiefdom

from .markdown import code, listing, paragraphs, table

FOLDER = Path(__file__).parents[1] / "results" / "leaderboard"
OPENING = """# Leaderboard

Each row is a file of [`fiefdom benchmark --out`](../how-to/benchmark.md), in
`docs/results/leaderboard/`. To add yours, put its file there, and in `docs/` run
`python -m generators.leaderboard`. Steps are those of a policy's last run, and the median over its
seeds. "Unchecked" marks an agent with no record of whom it trained against."""


def _row(result):
    runs = result.runs
    steps = [run.steps for run in runs if run.steps]
    broken = [f"{track.name}: {breach}" for track in result.tracks for breach in track.breaches]
    unchecked = bool(result.tracks) and not all(run.recorded for run in runs)
    return (
        listing(dict.fromkeys(run.label for run in runs)),
        f"{result.score:+.3f}",
        f"{result.score_low:+.3f} to {result.score_high:+.3f}",
        ", ".join(f"{track.name} {track.score:+.3f}" for track in result.tracks),
        ", ".join(f"{run.score:+.3f}" for run in runs) if runs[1:] else "",
        f"{median(steps) / 1e6:,.0f} million" if steps else "",
        code("; ".join(broken)) if broken else "unchecked" * unchecked,
    )


def page():
    def heading(result):
        return f"## {code(result.protocol)} on {code(result.scenario)}"

    results = sorted(map(fiefdom.load_benchmark, FOLDER.glob("*.json")), key=lambda one: -one.score)
    parts = [OPENING]
    for title, own in groupby(sorted(results, key=heading), heading):
        heads = "Agent", "Score", "95% interval", "Tracks", "Each seed", "Steps", "Broken rules"
        parts += [title, table(heads, map(_row, own))]
    return paragraphs(parts)


if __name__ == "__main__":
    FOLDER.with_suffix(".md").write_text(page(), "utf-8", newline="\n")
