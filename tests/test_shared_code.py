import re
from pathlib import Path

ROOT = Path(__file__).parents[1]
# The games themselves, what old rules knew of them, and commands about one game.
KNOWING = ("systems/", "old_versions/cleaning.py", "cli/demo.py", "cli/odds.py")


def test_shared_code_names_no_games_moves():
    files = [
        file
        for folder in ("pbp", "templates")
        for file in (ROOT / folder).rglob("*")
        if file.suffix in (".py", ".html", ".js", ".txt")
        and not any(part in file.as_posix() for part in KNOWING)
    ]
    assert len(files) > 100
    naming = re.compile(r"\b(?:risk|spend)(?:s|ed|ing)?\b", re.IGNORECASE)
    assert [file.name for file in files if naming.search(file.read_text("utf-8"))] == []
