"""Where answers go, and why a forum refused one."""

import sqlalchemy as sa
from alembic import op

revision = "0014"
down_revision = "0013"


def upgrade() -> None:
    op.add_column(
        "topics", sa.Column("for_answers", sa.Boolean(), nullable=False, server_default=sa.false())
    )
