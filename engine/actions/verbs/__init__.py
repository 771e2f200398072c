"""A module for each verb. `../table.py` lists them."""
