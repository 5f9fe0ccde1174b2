"""Confirmation codes, erasures, handed-over seats, and news that waits for a digest."""

from unicodedata import normalize

import sqlalchemy as sa
from alembic import op

revision = "0012"
down_revision = "0011"


def upgrade() -> None:
    for table, name, kind, default in (
        ("members", "unsubscribed", sa.Boolean(), sa.false()),
        ("members", "wrong_codes", sa.Integer(), sa.text("0")),
        ("members", "erasures", sa.Integer(), sa.text("0")),
        ("holders", "same_player", sa.Boolean(), sa.false()),
    ):
        op.add_column(table, sa.Column(name, kind, nullable=False, server_default=default))
    op.create_table(
        "held_news",
        sa.Column("id", sa.Text(), nullable=False),
        sa.Column("member_id", sa.Text(), nullable=False),
        sa.Column("first", sa.Integer(), nullable=False),
        sa.Column("stop", sa.Integer(), nullable=False),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_held_news")),
        sa.ForeignKeyConstraint(
            ["member_id"], ["members.id"], name=op.f("fk_held_news_member_id"), ondelete="CASCADE"
        ),
    )
    op.create_index(op.f("ix_held_news_member_id"), "held_news", ["member_id"])
    _untie_replaced_players()


def _untie_replaced_players() -> None:
    """A seat used to stay tied to the forum account of a player who had lost it."""
    members = sa.table(
        "members",
        *map(sa.column, ("id", "thread_id", "person_id")),
        sa.column("former_accounts", sa.JSON()),
    )
    holders = sa.table("holders", *map(sa.column, ("thread_id", "seat", "member_id")))
    authors = sa.table("authors", *map(sa.column, ("thread_id", "seat", "name")))
    connection = op.get_bind()
    for former in connection.execute(members.select()).all():
        if not former.former_accounts:
            continue
        holder = (holders.c.thread_id == authors.c.thread_id) & (holders.c.seat == authors.c.seat)
        ties = (
            sa.select(authors.c.seat, authors.c.name, members.c.id, members.c.person_id)
            .select_from(authors.join(holders, holder))
            .outerjoin(members, members.c.id == holders.c.member_id)
            .where(authors.c.thread_id == former.thread_id)
        )
        for seat, name, member_id, person_id in connection.execute(ties).all():
            is_same = member_id == former.id or (person_id and person_id == former.person_id)
            by_name = "@" + normalize("NFKC", name).replace("’", "'").casefold()
            if by_name in former.former_accounts and not is_same:
                tie = authors.c.thread_id == former.thread_id, authors.c.seat == seat
                connection.execute(authors.delete().where(*tie))
