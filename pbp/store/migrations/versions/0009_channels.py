"""Why mail or a webhook fails, and when a webhook may next be called."""

import sqlalchemy as sa
from alembic import op

revision = "0009"
down_revision = "0008"


def upgrade() -> None:
    op.add_column(
        "threads", sa.Column("webhook_fault", sa.Text(), nullable=False, server_default="")
    )
    op.create_table(
        "mail_faults",
        sa.Column("addressee", sa.Text(), nullable=False),
        sa.Column("reason", sa.Text(), nullable=False),
        sa.Column("time", sa.BigInteger(), nullable=False),
        sa.PrimaryKeyConstraint("addressee", name=op.f("pk_mail_faults")),
    )
    op.create_table(
        "rests",
        sa.Column("key", sa.LargeBinary(), nullable=False),
        sa.Column("since", sa.BigInteger(), nullable=False),
        sa.Column("until", sa.BigInteger(), nullable=False),
        sa.PrimaryKeyConstraint("key", name=op.f("pk_rests")),
    )
