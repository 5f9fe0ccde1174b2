"""A language is a folder of data, and needs no change to any other file."""

import json
import os
import shutil
import subprocess
import sys
import tomllib
from pathlib import Path

from pbp.systems import SYSTEMS, rules_for

ROOT = Path(__file__).parents[1]
CATALOGUE = 'msgid "Start a game"\nmsgstr "Ztart a game"\n'
WORDS = '{ with = "zith", difficulty = "zifficulty" }'


def write_zorbish(folder):
    """It is English with a Z before each label and command, and a “zug” after each line."""
    (folder / "lines").mkdir(parents=True)
    (folder / "language.toml").write_text('name = "Zorbish"\nlocale = "eo"\nproof = "zroof"\n')
    (folder / "names.toml").write_text('first_scene = "Zene one"\n')
    (folder / "messages.po").write_text(CATALOGUE)
    for english in (folder.parent / "en" / "lines").glob("*.*.toml"):
        lines = tomllib.loads(english.read_text("utf-8")).get("lines", {})
        rows = [f"{fact} = {json.dumps(f'Z{text} zug')}" for fact, text in lines.items()]
        (folder / "lines" / english.name).write_text("\n".join(["[lines]", *rows]))
    rows = ['names = { ztatus = "status" }']
    for system in {
        each.name: each for name in SYSTEMS for each in rules_for(name).systems
    }.values():
        rows.append(f"[systems.{system.name}]")
        rows += [
            f'{each.name} = {{ name = "z{each.name}", words = [{WORDS}], goal = "zor" }}'
            for each in system.commands
        ]
    (folder / "commands.toml").write_text("\n".join(rows))


def test_a_made_up_language_plays_checks_and_audits_each_system(tmp_path):
    for name in ("pbp", "templates"):
        shutil.copytree(ROOT / name, tmp_path / name)
    write_zorbish(tmp_path / "pbp" / "locales" / "zz")
    done = subprocess.run(
        [sys.executable, "-m", "tests.support.made_up_language", tmp_path / "instance"],
        cwd=tmp_path,
        env=os.environ | {"PYTHONPATH": str(ROOT)},
        capture_output=True,
        text=True,
    )
    assert done.stdout == "Played.\n", done.stderr
