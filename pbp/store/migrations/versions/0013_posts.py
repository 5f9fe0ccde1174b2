"""What is known of the order of forum posts, and of the rows that they show."""

import sqlalchemy as sa
from alembic import op

revision = "0013"
down_revision = "0012"


def upgrade() -> None:
    for table, name in (("topics", "read_serial"), ("forum_posts", "saw"), ("forum_posts", "asks")):
        op.add_column(table, sa.Column(name, sa.Integer(), nullable=True))
    op.add_column("forum_posts", sa.Column("missed", sa.BigInteger(), nullable=True))
    for table, name in (("topics", "gap"), ("forum_posts", "shows"), ("forum_posts", "lost")):
        op.add_column(table, sa.Column(name, sa.Text(), nullable=False, server_default=""))
