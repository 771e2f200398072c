"""Whether a policy was trained on what a track holds out, going by the record in its file."""

from collections.abc import Iterator

from fiefdom.agents.hosted.fingerprints import fingerprint
from fiefdom.agents.policies.files import Experience
from fiefdom.agents.specs import make_agent
from fiefdom.configs.errors import InputError
from fiefdom.configs.loader import load_scenario
from fiefdom.configs.schema.scenario import digest_of
from fiefdom.engine.tables.rulebook import rulebook_of

from .protocols import Protocol, Track


def breaches_of(experience: Experience, protocol: Protocol, track: Track) -> Iterator[str]:
    """Each completes a sentence that begins with the policy's label."""
    [task] = protocol.scenarios
    if track.variants:
        book = rulebook_of(load_scenario(task))
        allowed = book.game_digests | {digest_of(book.scenario.game)}
        if others := len({*experience.games} - allowed):
            yield f"trained on rules outside the variants of {task} ({others:,} of them)"
    on_ladder = {spec for rung in protocol.tracks[0].rungs for spec in rung.specs}
    held_out = {_bot(spec) for rung in track.rungs for spec in rung.specs if spec not in on_ladder}
    for name in experience.agents:
        if _bot(name) in held_out and not (_bot(name) in on_ladder and _has_defaults(name)):
            yield f"met {name} in training"


def _bot(name: str) -> str:
    """Other parameters do not make it another opponent."""
    return name.partition(":")[0]


def _has_defaults(name: str) -> bool:
    """A bot's parameters may only spell them out."""
    try:
        return fingerprint(make_agent(name)) == fingerprint(make_agent(_bot(name)))
    except InputError:  # another release may have had other parameters
        return False
