"""An agent packed to travel to another process or machine, and named by its content."""

import os
import pickle
import shutil
import uuid
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from fiefdom.configs.errors import InputError
from fiefdom.configs.files import user_path

from ..base import Agent
from ..spec_syntax import Spec, parse_spec, read_spec
from ..specs import AgentLike, make_agent
from ..users.agent import UserAgent, is_library
from ..users.modules import ImportedAgent
from .contents import folder_files, module_files, script_files
from .fingerprints import fingerprint, pickle_with_code
from .host import UserCode
from .isolation import IsolatedAgent, Isolation

MAX_BUNDLE_BYTES = 256 * 2**20
MAX_BUNDLE_FILES = 10_000

Files = dict[str, bytes]  # by relative path, with forward slashes


@dataclass(frozen=True)
class Bundle:
    """It is for passing between processes, and is never stored."""

    label: str
    name: str
    digest: str  # the same for the same content, whatever its label or path
    _recipe: UserCode | bytes = field(repr=False)  # bytes are a pickled bot or policy
    _files: Files = field(default_factory=dict, repr=False)

    @property
    def is_users(self) -> bool:
        return isinstance(self._recipe, UserCode)

    def open(self, folder: Path, isolate: Isolation | None = None) -> Agent:
        """The agent, with its files unpacked under `folder`.

        A user's code runs in a process of its own with `isolate`, and in this one without.
        """
        agent: Agent
        if isinstance(self._recipe, bytes):
            agent = pickle.loads(self._recipe)
        else:
            code = replace(self._recipe, home=self._unpack(folder))
            agent = IsolatedAgent(code, isolate) if isolate else code.load()
        agent.label, agent.name = self.label, self.name
        return agent

    def _unpack(self, folder: Path) -> Path | None:
        """Workers may share `folder`, so the files appear there all at once."""
        if not self._files:
            return None
        home = folder.resolve() / fingerprint(self._files)
        draft = home.with_name(uuid.uuid4().hex[:16])
        try:
            if not home.exists():
                for name, data in self._files.items():
                    (draft / name).parent.mkdir(parents=True, exist_ok=True)
                    (draft / name).write_bytes(data)
                draft.rename(home)
        except OSError as error:
            shutil.rmtree(draft, ignore_errors=True)
            if not os.path.exists(home):
                raise InputError(f"cannot unpack {self.label} in {folder}: {error}") from None
        return home


def bundle_spec(spec: AgentLike) -> Bundle:
    """The bundle of whatever `make_agent` takes. No file of a user's is run."""
    if isinstance(spec, str | Path):
        parts, shipped = read_spec(spec)
        if not shipped and not parts.is_policy():
            source, name = parts.python_file() or parts.source, parts.describe(parts.source)
            if packed := _pack_code(parts, source, parts.parsed_options()):
                return Bundle(parts.label or name, name, *packed)
    return bundle(make_agent(spec))


def bundle(agent: Agent) -> Bundle:
    """The bundle of an agent that is already made."""
    if isinstance(agent, ImportedAgent):
        source, class_name, options = agent.origin
        parts = replace(parse_spec(agent.name), class_name=class_name)
        if packed := _pack_code(parts, source, options):
            return Bundle(agent.label, agent.name, *packed)
    users = isinstance(agent, UserAgent)
    content = (agent.source, agent.options) if isinstance(agent, UserAgent) else agent.content()
    try:
        digest, pickled = fingerprint(content), pickle_with_code(content if users else agent)
    except Exception as error:
        raise InputError(
            f"agent {agent.label} cannot be sent to another process ({error}); "
            "make what cannot be pickled in its `setup`, or name its file"
        ) from error
    _check_size(agent.label, len(pickled), 1)
    return Bundle(agent.label, agent.name, digest, UserCode(pickled) if users else pickled)


def _pack_code(
    spec: Spec, source: Path | str, options: dict[str, Any]
) -> tuple[str, UserCode, Files] | None:
    """The digest, recipe and files of a Python file or a module; None if it is neither."""
    try:
        if isinstance(source, Path):
            root, texts = source.parent, [str(value) for value in options.values()]
            whole = os.path.isdir(spec.path)
            paths = folder_files(root) if whole else script_files(root, [source], texts)
        elif found := module_files(source):
            root, paths = found
        else:
            return None
        files = _read(spec.source, root, paths)
        arguments, paths_by_key = _pack_arguments(options)
    except OSError as error:
        raise InputError(f"{spec.source}: cannot read {error.filename}: {error.strerror}") from None
    content = dict(files)
    main = content.pop(source.name, b"") if isinstance(source, Path) else source  # by any name
    values = {key: value for key, value in options.items() if key not in paths_by_key}
    tables = [sorted(table.items()) for table in (content, arguments, values)]
    if isinstance(source, str) and is_library(root):
        files = {}  # an installed package has to be installed wherever it plays
    files = arguments | files
    _check_size(spec.source, sum(map(len, files.values())), len(files))
    entry = Path(source.name) if isinstance(source, Path) else source
    handed_in = os.path.isdir(spec.path) and not (spec.class_name or options)
    code = UserCode(entry, spec.class_name, values, paths_by_key, vetted=not handed_in)
    return fingerprint([main, spec.class_name, tables]), code, files


def _pack_arguments(options: dict[str, Any]) -> tuple[Files, dict[str, str]]:
    """The files that options name, and by option, the path that takes the place of its value."""
    files: Files = {}
    paths = {}
    for key, value in options.items():
        if not isinstance(value, str) or not os.path.exists(os.path.expanduser(value)):
            continue
        path = user_path(value)
        if value.isidentifier():  # it may be meant as a mere word, so it stays as it is
            place = value
        else:
            suffixes = "".join(path.suffixes[-2:]) if path.is_file() else ""
            place = paths[key] = f".arguments/{key}{suffixes}"
        if path.is_dir():
            inside = _read(value, path, folder_files(path))
            files |= {f"{place}/{name}": data for name, data in inside.items()}
        elif path.is_file():
            [files[place]] = _read(value, path.parent, [path]).values()
        if not any(name == place or name.startswith(f"{place}/") for name in files):
            paths.pop(key, None)  # an empty folder or a device, with nothing to carry
    return files, paths


def _read(owner: str, root: Path, paths: Iterable[Path]) -> Files:
    files, size = {}, 0
    for count, path in enumerate(paths, 1):
        size += path.stat().st_size
        _check_size(owner, size, count)
        files[path.relative_to(root).as_posix()] = path.read_bytes()
    return dict(sorted(files.items()))


def _check_size(owner: str, size: int, count: int) -> None:
    if size > MAX_BUNDLE_BYTES or count > MAX_BUNDLE_FILES:
        raise InputError(
            f"{owner}: passes the limit of {MAX_BUNDLE_BYTES / 2**20:g} MiB and "
            f"{MAX_BUNDLE_FILES:,} files for one agent; keep only what it needs to play"
        )
