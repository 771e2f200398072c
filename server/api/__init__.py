"""The HTTP API, which the browser's client and remote agents share.

`app` puts it together, behind the `guards`. `callers` says who is asking, and `site` is what routes
work on. The routes are in `sessions`, `playing`, `talking`, `agents` and `admin`, and for
`fiefdom play` in `local`. `client` serves the browser's files.
"""
