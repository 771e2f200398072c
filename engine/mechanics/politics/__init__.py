"""The optional rules between players, a module each. The other mechanics call them by address.

`relations` is what players remember of each other, `hostilities` what attacks do to all of this,
and `timers` what the clock does.
"""
