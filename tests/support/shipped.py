"""Shipped scenarios, made cheaper."""

import fiefdom


def few_variants(name):
    """The overrides that leave it two variants, since each takes a while to make."""
    return {"variants.count": 2} if fiefdom.load_scenario(name).variants else {}
