"""A scenario turned into the `Rules` record that kernels read, and the names of things."""
