"""Seeded damage to valid files. Each function makes one change, and says what it was."""

import io
import json
import zipfile

import numpy as np

NUMBERS = (
    -(2**63),
    -(2**31),
    -2,
    -1,
    0,
    1,
    2,
    3,
    31,
    255,
    2048,
    10**6,
    2**31 - 1,
    2**62,
    2**63 - 1,
)
REALS = (np.nan, np.inf, -np.inf, -1.0, 0.0, 1e-40, 1e30, 3e38)
VALUES = (None, True, "", "x", "\ud800", [], {}, [[]], 0.5, np.nan, 10**30, *NUMBERS)
DTYPES = ("?", "u1", ">i4", "u8", "f2", "f8", "c8", "S3", "U2", "m8[s]", [("x", "i8")], "V0")


def change_value(array, dice):
    """Small steps, and copies of another row, are the likeliest to pass for true."""
    array = array.astype(np.int64 if array.dtype.kind == "i" else array.dtype)
    if array.size:
        used = np.flatnonzero(array).tolist()
        index = dice.choice(used) if used and dice.random() < 0.7 else dice.randrange(array.size)
        old, other = array.flat[index].item(), dice.choice(array.flat[:]).item()
        extreme = dice.choice(REALS if array.dtype.kind == "f" else NUMBERS)
        array.flat[index] = np.array(dice.choice([old - 1, old + 1, other, extreme]), array.dtype)
    return array


def change_form(array, dice):
    rows = np.atleast_1d(array)
    shapes = (rows[1:], rows[:0], rows[None], np.zeros((), array.dtype), np.r_[rows, rows])
    if dice.random() < 0.5:
        return dice.choice(shapes)
    return np.zeros(array.shape, dice.choice(DTYPES))


def damage_arrays(arrays, dice):
    name, lot = dice.choice(sorted(arrays)), dice.random()
    array = arrays.pop(name)
    if lot < 0.98:
        arrays[name] = (change_value if lot < 0.85 else change_form)(array, dice)
    return name


def damage_header(tree, dice):
    key = dice.choice(sorted(tree) if isinstance(tree, dict) else range(len(tree)))
    old, lot = tree[key], dice.random()
    if isinstance(old, dict | list) and old and lot < 0.85:
        return f"{key}.{damage_header(old, dice)}"
    if dice.random() < 0.2:
        del tree[key]
        return f"{key} left out"
    near = isinstance(old, int | float) and lot < 0.5
    tree[key] = old + dice.choice([-1, 1]) if near else dice.choice(VALUES)
    return f"{key} = {tree[key]!r}"


def damage_bytes(content, dice):
    """Mostly near either end, where the headers and directories are."""
    changed, reach = bytearray(content), dice.choice([128, 128, len(content)])
    index = dice.randrange(min(reach, len(content))) * dice.choice([1, 1, -1])
    changed[index] = dice.choice([0, 255, ord("("), dice.randrange(256)])
    return bytes(changed)


def damage_archive(content, dice):
    """Of a world or a replay: the new bytes, and what was changed."""
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        members = {name: archive.read(name) for name in archive.namelist()}
    name, lot = dice.choice(sorted(members.keys() - {"header.json"})), dice.random()
    if lot < 0.05:
        return damage_bytes(content, dice), "a byte"
    if lot < 0.1:
        members[name], change = damage_bytes(members[name], dice), f"a byte of {name}"
    elif lot < 0.3:
        header = json.loads(members["header.json"])
        change = damage_header([*header.values()][-1] if lot < 0.28 else header, dice)
        members["header.json"] = json.dumps(header)
    else:
        arrays = {name: np.load(io.BytesIO(members.pop(name)))}
        change = damage_arrays(arrays, dice)
        for array in arrays.values():
            np.save(stored := io.BytesIO(), array)
            members[name] = stored.getvalue()
    with zipfile.ZipFile(damaged := io.BytesIO(), "w") as archive:
        for name, member in members.items():
            archive.writestr(name, member)
    return damaged.getvalue(), change


def damage_tensors(content, dice):
    """The same of a policy or a checkpoint."""
    import safetensors.numpy

    lot, length = dice.random(), int.from_bytes(content[:8], "little")
    if lot < 0.1:
        return damage_bytes(content, dice), "a byte"
    header = json.loads(json.loads(content[8 : 8 + length])["__metadata__"]["fiefdom"])
    arrays = safetensors.numpy.load(content)
    change = damage_header(header, dice) if lot < 0.55 else damage_arrays(arrays, dice)
    storable = {name: one for name, one in arrays.items() if one.dtype.kind in "biufc"}
    return safetensors.numpy.save(storable, {"fiefdom": json.dumps(header)}), change
