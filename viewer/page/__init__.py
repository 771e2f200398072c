"""The replay page: `render` joins `../web/` with a `header` and `tables`, by `packing`."""
