"""Bringing a database's schema up to date, with Alembic."""

from collections.abc import Callable
from functools import cache
from pathlib import Path

from alembic import command
from alembic.config import Config
from alembic.migration import MigrationContext
from alembic.script import ScriptDirectory

from pbp.settings import SetupError
from pbp.store.database import Database, unavailable

MIGRATIONS = Path(__file__).with_name("migrations")
_LOCK = 0x70627031


def alembic_config() -> Config:
    config = Config()
    config.set_main_option("script_location", str(MIGRATIONS).replace("%", "%%"))
    return config


@cache
def _scripts(folder: Path) -> ScriptDirectory:
    return ScriptDirectory(folder)


def version_of(database: Database) -> str | None:
    with database.reading() as session:
        return MigrationContext.configure(session.connection()).get_current_revision()


def migrate(database: Database, back_up: Callable[[str], object] = lambda version: None) -> None:
    config = alembic_config()
    scripts, version = _scripts(MIGRATIONS), version_of(database)
    if version == scripts.get_current_head():
        return
    if version is not None:
        if version not in {script.revision for script in scripts.walk_revisions()}:
            raise SetupError(
                f"The database was made by a newer pbp (schema {version}). Upgrade pbp, "
                "or restore a backup that this version made."
            )
        back_up(version)
    with unavailable(), database.writer.begin() as connection:
        if not database.file:
            # Several processes may start at once. SQLite's writer already stands alone.
            connection.exec_driver_sql(f"SELECT pg_advisory_xact_lock({_LOCK})")
        config.attributes["connection"] = connection
        command.upgrade(config, "head")
