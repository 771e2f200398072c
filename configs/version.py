"""The package's version, in the lowest layer because every stored file records it."""

VERSION = "0.1.0"
