"""Compiling Python with Numba: kernels, records, vectors, hooks and the code cache."""
