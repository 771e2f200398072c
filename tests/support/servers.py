"""Servers on this machine's loopback, each in a thread, and people who call them."""

import asyncio
import threading
import time
from contextlib import ExitStack, contextmanager
from itertools import count

import httpx2

from fiefdom.server.founding import WorldTerms
from fiefdom.server.listening import LOOPBACK, address_of, listen
from fiefdom.server.playing import PlayOptions, open_game
from fiefdom.server.serving import ServerOptions, open_site, site_server

PASSWORD = "correct horse"
POLITICS = {"game.sight": None, "game.protection_seconds": 0}
_keys = count()


class Running:
    """A server. `do` runs a function on its thread, which alone may touch its world."""

    def __init__(self, server, port=0):
        self.server, self.site, self.game = server, server.site, server.site.game
        self._listener, self._clients = listen(LOOPBACK, port), []
        self.url, self.port = address_of(self._listener), self._listener.getsockname()[1]

    def __enter__(self):
        self._thread = threading.Thread(target=self.server.run, args=[[self._listener]])
        self._thread.start()
        until(lambda: self.server.started)
        return self

    def __exit__(self, *_):
        for client in self._clients:
            client.close()
        self.server.should_exit = True
        self._thread.join()

    def do(self, function, *arguments):
        async def call():
            return function(*arguments)

        loop = self.server.servers[0].get_loop()
        return asyncio.run_coroutine_threadsafe(call(), loop).result()

    def play(self, rounds=1):
        self.do(lambda: [self.site.clock.play_now() for _ in range(rounds)])

    def client(self, token=None):
        self._clients.append(Person(self.url, token))
        return self._clients[-1]

    def register(self, name, **more):
        given = {"name": name, "password": PASSWORD, **more}
        return self.client(self.client().ask("POST", "accounts", **given)["token"])

    def join(self, name, **more):
        person = self.register(name)
        state = person.ask("POST", "seat", **more)
        person.seat, person.home = state["player"], state["cities"][0]["place"]
        return person

    def admin(self):
        return self.register("Root", invitation=self.site.invitation)


class Person(httpx2.Client):
    def __init__(self, url, token):
        headers = {"Authorization": f"Bearer {token}"} if token else {}
        super().__init__(base_url=url, headers=headers, timeout=300, trust_env=False, verify=False)
        self.token = token

    def call(self, method, path, key=None, **body):
        headers = {"Idempotency-Key": key or f"key{next(_keys)}"}
        given = {"params": body} if method in ("GET", "DELETE") else {"json": body}
        return self.request(method, f"/api/{path}", headers=headers, **given)

    def ask(self, method, path, key=None, **body):
        answer = self.call(method, path, key, **body)
        assert answer.is_success, answer.text
        return answer.json() if answer.content else None

    def refused(self, method, path, key=None, **body):
        """The status and the message."""
        answer = self.call(method, path, key, **body)
        assert answer.is_error, answer.text
        return answer.status_code, answer.json()["error"]

    def state(self):
        return self.ask("GET", "state")

    def order(self, verb, key=None, planned=False, **fields):
        order = {"verb": verb, "city": self.home, **fields}
        return self.ask("POST", "orders", key, order=order, planned=planned)


def options(scenario="duel", overrides=None, seats=6, first_bots=1, days=None, **more):
    """Of a small world whose bots do nothing."""
    terms = WorldTerms(seats, first_bots, days, 1)
    return ServerOptions(scenario, overrides, terms, **{"bots": ["idle"], "bot_hours": 0} | more)


@contextmanager
def served(folder, given=None, *, port=0, paused=True, public_url=None):
    with ExitStack() as stack:
        site = stack.enter_context(open_site(folder, given or options()))
        site.clock.set(paused=paused)
        yield stack.enter_context(Running(site_server(site, public_url), port))


@contextmanager
def played(**given):
    """`fiefdom play`'s server. Its `person` has the token."""
    with open_game(PlayOptions(**given)) as game, Running(game.server()) as running:
        running.person = running.client(game.token)
        running.person.home = running.person.state()["cities"][0]["place"]
        yield running


def until(condition, seconds=120):
    give_up = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < give_up, "it never happened"
        time.sleep(0.01)
    return result
