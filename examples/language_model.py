"""A language model plays one game, through any OpenAI-compatible endpoint.

python examples/language_model.py --url http://localhost:8000/v1 --model MODEL

The URL may also be in OPENAI_BASE_URL. A key, if the server wants one, is in OPENAI_API_KEY.
"""

import argparse
import json
import os
import sys
import time
from collections import deque
from urllib.error import HTTPError
from urllib.request import Request, urlopen

import fiefdom

PAUSES = (1, 4, 16, 64)  # seconds, before each new try at a server that is busy or failing


def ask(settings: argparse.Namespace, messages: list[dict[str, str]]) -> str:
    url = f"{settings.url.rstrip('/')}/chat/completions"
    body = {"model": settings.model, "messages": messages, **settings.parameters}
    request = Request(url, json.dumps(body).encode(), {"Content-Type": "application/json"})
    if key := os.environ.get("OPENAI_API_KEY"):
        request.add_unredirected_header("Authorization", f"Bearer {key}")
    pauses = list(PAUSES)
    while True:
        try:
            with urlopen(request, timeout=600) as response:
                return json.load(response)["choices"][0]["message"]["content"] or ""
        except HTTPError as error:
            with error:
                cause = error.read(500).decode(errors="replace")
            if not pauses or (error.code != 429 and error.code < 500):
                sys.exit(f"{url} answered {error.code}: {cause}")
            time.sleep(pauses.pop(0))
        except OSError as error:
            sys.exit(f"{url} cannot be reached: {error}")
        except (ValueError, LookupError, TypeError):
            sys.exit(f"{url} did not answer with a chat completion")


def play(settings: argparse.Namespace) -> None:
    env = fiefdom.text_env(settings.scenario, settings.against, record=settings.record)
    observation, info = env.reset(seed=settings.seed)
    # Each observation stands alone, so the model needs only the rules and its last few exchanges.
    rules = {"role": "system", "content": env.rules}
    observation = observation.removeprefix(env.rules).lstrip()
    history: deque[dict[str, str]] = deque(maxlen=2 * settings.memory)
    calls, done = 0, False
    while not done and calls < settings.calls:
        question = {"role": "user", "content": observation}
        reply = ask(settings, [rules, *history, question])
        history += [question, {"role": "assistant", "content": reply}]
        second, calls = env.world.second, calls + 1
        observation, _, terminated, truncated, info = env.step(reply)
        done = terminated or truncated
        print(f"second {second}: {reply!a:.80} -> {observation.splitlines()[0]}", flush=True)
    result = f"outcome {info['outcome']:+g}" if done else "unfinished"
    print(f"{result} after {calls} calls, {info['illegal_actions']} refused")
    env.close()


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    url = os.environ.get("OPENAI_BASE_URL")
    parser.add_argument("--url", default=url, required=not url)
    parser.add_argument("--model", required=True)
    parser.add_argument("--parameters", type=json.loads, default={}, help='as {"temperature": 0}')
    parser.add_argument("--scenario", default="duel")
    parser.add_argument("--against", default="rule")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--memory", type=int, default=2, help="earlier exchanges in each prompt")
    parser.add_argument("--calls", type=int, default=1000, help="the most that are made")
    parser.add_argument("--record", help="a folder for the replay")
    settings = parser.parse_args()
    if not settings.url.startswith(("http://", "https://")):
        parser.error("the URL must start with http:// or https://")
    play(settings)
