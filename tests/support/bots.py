"""Specs of the shipped bots, with small budgets for those that search."""

from fiefdom.agents.shipped import SHIPPED, shipped_bot

QUICK_BOTS = [
    f"{name}:budget=200,horizon=10,samples=2" if "horizon" in fields else name
    for name, fields in ((name, shipped_bot(name).Parameters.model_fields) for name in SHIPPED)
]
