import subprocess
import sys

SLOW_TO_LOAD = {"selectolax", "sqlalchemy", "pydantic", "pbp.engines.engine"}


def test_checking_one_post_with_a_key_loads_nothing_that_is_slow_and_needless(game):
    command = ["-m", "pbp", "verify", "-", "--key", game.told[0].receipt.text]
    run = subprocess.run(
        [sys.executable, "-X", "importtime", *command],
        input=f"Perché no? {game.paste(game.roll())}".encode(),
        capture_output=True,
        check=True,
    )
    loaded = {line.rpartition("|")[2].strip() for line in run.stderr.decode().splitlines()}
    assert "pbp.check.check" in loaded
    assert not loaded & SLOW_TO_LOAD
