import subprocess
from functools import partial

from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey

from pbp.check.check import check
from pbp.check.trusted_ledgers import Pins
from pbp.engines.splitting import read_page
from pbp.receipts.trusted_keys import Pin
from pbp.systems.end_of_the_world.rules.odds import odds
from pbp.systems.end_of_the_world.rules.pool import Pool
from tests.benchmarks.measuring import medians, new_host, played, seconds
from tests.support.floods import HOSTILE, REPEATED, flood
from tests.support.game import Game
from tests.support.programs import PBP, environment
from tests.support.second_opinions import icepool_odds
from tests.support.wire import serving


def command(*words, **options):
    return partial(subprocess.run, [*PBP, *words], check=True, capture_output=True, **options)


def verify(folder):
    game = Game(new_host(folder))
    given = {"input": game.paste(game.draw()).encode(), "env": environment(game.host.settings)}
    offline = command("verify", "-", "--key", game.told[0].receipt.text, **given)
    with serving(game.host) as served:
        asking = command("verify", "-", "--server", served.settings.base, **given)
        taken = medians(7, offline, asking, command("verify", "-", **given))
    yield "{:.2f} s with --key, {:.2f} s with --server, {:.2f} s on the database".format(*taken)


def pastes(folder):
    game = played(new_host(folder), 4004)
    posts = [f"[quote]Some story.[/quote]\n{game.paste(t.receipt)}\n\n" for t in game.told[4:]]
    pins, thousand = Pins((Pin(game.told[0].entry.facts["key"]),)), "".join(posts[:1000])
    assert game.check(thousand).complete
    here, offline = medians(3, lambda: game.check(thousand), lambda: check(thousand, pins, now=0))
    yield f"1,000 receipts: {here:.2f} s on the host, {offline:.2f} s offline"
    shapes = {
        "posts": lambda n: "".join(posts[: 1000 * n]),
        "nested BBCode quotes": lambda n: (
            "[quote]" * 50_000 * n + posts[0] + "[/quote]" * 50_000 * n
        ),
        "nested HTML quotes": lambda n: "<blockquote>a" * 50_000 * n,
        "nested mail quotes": lambda n: ("> " * 500 + "a\n") * 1000 * n,
        "a run of hex": lambda n: "pbp1" + "d284ab" * 200_000 * n,
    }
    for name, shape in shapes.items():
        small, large = medians(3, *(partial(game.check, shape(n)) for n in (1, 4)))
        size = f"{len(shape(4)) / 1e6:.1f} MB"
        yield f"{name}, {size}: {large:.2f} s, {large / small:.1f} times a quarter of it"


def floods(folder):
    game = Game(new_host(folder))
    draw = game.draw().entry
    url = f"{game.host.settings.base}/r/{draw.code}"
    for unit in REPEATED:
        texts = [flood(unit, times, draw.line, url) for times in (1000, 4000)]
        small, large = medians(3, *(partial(game.check, text) for text in texts))
        yield f"4,000 of {unit!r}: {large:.2f} s, {large / small:.1f} times a quarter of it"
    for name, page in HOSTILE.items():
        yield f"a hostile page, {name}: {seconds(partial(read_page, page)):.2f} s"


def audit(folder):
    size, key = 20_000, Ed25519PrivateKey.generate()
    (folder / "ledger").write_text(played(new_host(folder), size).ledger)
    message = bytes(400)
    bare = partial(key.public_key().verify, key.sign(message), message)
    ours, theirs = medians(
        3, command("audit", folder / "ledger"), lambda: [bare() for _ in range(size)]
    )
    share = f"{theirs / ours:.0%} of bare Ed25519 ({size / theirs:.0f})"
    yield f"{size / ours:.0f} entries a second, {share}"


def pool_odds(folder):
    pool = Pool(3, 10, 10)
    ours, theirs = seconds(lambda: odds(pool)), seconds(lambda: icepool_odds(pool))
    yield f"10 dice against 10, uncached: {ours * 1000:.0f} ms, icepool {theirs * 1000:.0f} ms"
