"""The seat that may read a secret roll, besides the narrator."""

import sqlalchemy as sa
from alembic import op

revision = "0016"
down_revision = "0015"


def upgrade() -> None:
    op.add_column("hidden_rolls", sa.Column("seat", sa.Integer(), nullable=True))
