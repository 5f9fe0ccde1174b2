"""What a replaced player needs in order to erase their posts."""

import sqlalchemy as sa
from alembic import op

revision = "0005"
down_revision = "0004"


def upgrade() -> None:
    op.add_column("members", sa.Column("former_accounts", sa.JSON(), nullable=True))
