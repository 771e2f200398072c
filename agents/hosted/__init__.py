"""Agents in other processes.

`bundles` packs one, with the files that `contents` finds and a digest from `fingerprints`.
`isolation` runs a user's in one of `processes`, whose program is `host`.
"""
