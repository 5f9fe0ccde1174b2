"""How much each thread has stored, and how far it has been upgraded."""

import sqlalchemy as sa
from alembic import op

revision = "0011"
down_revision = "0010"


def upgrade() -> None:
    # PostgreSQL would keep a quoted default with a cast, which a backup cannot copy to SQLite.
    zero = sa.text("0")
    for name, kind in (("stored", sa.BigInteger()), ("upgraded_to", sa.Integer())):
        op.add_column("threads", sa.Column(name, kind, nullable=False, server_default=zero))
