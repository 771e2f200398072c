"""A game in real time, over HTTP. It needs the extra `server`. Each part imports only later ones.

- `playing` and `serving`: what `fiefdom play` and `fiefdom serve` run. `listening` runs uvicorn.
- `remote`: the other end, for `fiefdom connect` and `fiefdom mcp`.
- `api`: the routes and their guards. `web` is the browser's client.
- `shown`: what a player is sent, made from their knowledge alone.
- `people`: accounts and messages.
- `live`: the world, its seats, its queued orders and its clock.
- `database`, `limits` and `errors`.

One thread, the event loop's, touches the world and the database. So whatever runs between two
`await`s is atomic. Other threads get only copies.
"""
