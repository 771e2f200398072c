"""Playing the games that a run learns from.

In `games`, `actors` choose for the seats that the `league` has given them, and are paid for
`growth` besides the outcome. Their choices go to the `buffer`, and `episodes` sums the games up.
"""
