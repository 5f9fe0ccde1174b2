"""How a thread's blocks are written."""

import sqlalchemy as sa
from alembic import op

revision = "0004"
down_revision = "0003"


def upgrade() -> None:
    for name in ("in_chat", "full_proofs"):
        op.add_column(
            "threads", sa.Column(name, sa.Boolean(), nullable=False, server_default=sa.false())
        )
