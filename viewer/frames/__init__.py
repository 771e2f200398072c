"""Pictures of a game, for `render()` and for GIFs.

`scenes` turns a world or a replay into a scene's `contents`. `pictures` draws it: the `maps` with
their `terrain`, cut to size by `crops`, and the `scoreboard`, with `glyphs` on a `canvas`. `gifs`
and `windows` show the result.
"""
