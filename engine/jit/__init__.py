"""Compiling Python with Numba. No other package imports Numba or LLVM, and this one knows no game.

To write compiled code:
- `kernels`: the decorators. Begin here
- `records`: C-like structures, `formats`: their layout, and `buffers`: one followed by tables
- `vectors` and `bitsets`: a small array as one value, and a set as the bits of a number
- `feature_writer`: one line gives a feature's name, bounds and value
- `calls`: calling compiled code through its address
- `prefetching`: loading records before they are needed
- `threads`: sharing a batch among threads

Beneath them, on Numba's internals:
- `compiler` translates each kernel, and `linking` optimises an entry with all that it calls
- `code_cache` keeps the result on disk, under a name that includes a `source_digest`
"""
