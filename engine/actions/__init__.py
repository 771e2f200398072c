"""What players do: a module for each verb, and the table that lists them."""
