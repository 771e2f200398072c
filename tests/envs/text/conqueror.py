"""A player for `duel` that knows nothing but the text. Each of its cities follows one plan.

Run this file to count the calls that its games take.
"""

import re
import statistics
from collections import Counter

from fiefdom.envs.text import text_env

# The levels of buildings, and the numbers of cities and units, to reach in this order.
PLAN = [("mine", 5), ("cities", 2), ("mine", 8), ("barracks", 3), ("wall", 3), ("knight", 12)]
PLAN += [("vault", 3), ("hall", 4), ("lord", 1), ("mine", 10), ("knight", 200)]
ARMY = 12  # knights
LONGEST_WAIT = 900


def conqueror(text):
    cities = re.findall(r"Your city (\(\d+, \d+\))(.*?)\n\n", text, re.DOTALL)
    waits = [LONGEST_WAIT]
    for place, city in cities:
        here = f"(?: (?:in|from) {re.escape(place)})" + "?" * (len(cities) == 1)
        ready = _units("".join(re.findall("troops at home.*", city)))
        if ready["knight"] >= ARMY:
            target = re.search(r"Rival cities:\n(\(\d+, \d+\))", text)[1]
            troops = f"{ready['knight']} knights" + " and a lord" * bool(ready["lord"])
            return f"It is time.\nOrder: attack {target} from {place} with {troops}"
        if recall := re.search(rf"(?<=\n)recall \d{here}", text):
            return recall[0]
        name, lack = _next_goal(city, len(cities))
        wish = r"found \(\d+, \d+\)" if name == "cities" else rf"(?:upgrade|train (\d+)) {name}"
        offer = re.search(rf"{wish}{here}  # \d", text)
        if offer and not offer.lastindex:
            return offer[0]
        if offer and int(offer[1]) >= min(lack, 4):
            return f"train {min(lack, int(offer[1]))} {name} in {place}"
        if saving := re.search(rf"{wish}{here}  # .* affordable in (?P<wait>\d+) s", text):
            waits.append(int(saving["wait"]))
    return f"wait {max(300, min(waits))} seconds"


def _units(text):
    counts = Counter()
    for count, unit in re.findall(r"(\d+) (knight|lord)", text):
        counts[unit] += int(count)
    return counts


def _next_goal(city, cities):
    """What the city lacks first, and how many."""
    levels = re.findall(r"(\w+) (\d+)", re.search("levels:.*", city)[0])
    has = Counter({name: int(level) for name, level in levels}, cities=cities) + _units(city)
    has.update(queued := re.findall(r"(\w+) \+1 done", city))
    used, housing = map(int, re.search(r"(\d+) of (\d+) housing", city).groups())
    crowded = housing - used < 16 and "farm" not in queued
    goals = [("farm", 10)] * crowded + PLAN
    return next((name, goal - has[name]) for name, goal in goals if has[name] < goal)


def play(env, player, seed):
    """The number of calls in a game, and its last step."""
    step, calls = (env.reset(seed=seed)[0], 0, False, False), 0
    while not (step[2] or step[3]):
        step, calls = env.step(player(step[0])), calls + 1
    return calls, step


if __name__ == "__main__":
    env = text_env("duel", opponents="rule")
    games = [play(env, conqueror, seed) for seed in range(20)]
    calls = [count for count, _ in games]
    print(f"won {sum(step[4]['outcome'] > 0 for _, step in games)} of {len(games)}")
    print(f"calls: {min(calls)} to {max(calls)}, median {statistics.median(calls)}")
    print(f"refused: {sum(step[4]['illegal_actions'] for _, step in games)}")
