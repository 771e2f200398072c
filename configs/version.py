"""The package's version, in the lowest layer because every stored file records it."""

VERSION = "1.0.0"
