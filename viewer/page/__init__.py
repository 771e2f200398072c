"""The replay page: `render` joins `../web/` to a `header`, `tables` and `politics` by `packing`."""
