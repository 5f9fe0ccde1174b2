"""The table of the forums' hosts."""

from sqlalchemy.orm import Mapped, mapped_column

from pbp.store.models.base import Base, Fates, Time


class Site(Base):
    """A forum's host, which is sent one request at a time."""

    __tablename__ = "sites"

    name: Mapped[str] = mapped_column(primary_key=True)
    # While a request is on its way.
    busy_until: Mapped[Time] = mapped_column(default=0)
    # When it has asked to be left alone until.
    rest_until: Mapped[Time] = mapped_column(default=0)
    robots: Mapped[str] = mapped_column(default="")
    robots_until: Mapped[Time] = mapped_column(default=0)

    fates = Fates(kept="name busy_until rest_until robots robots_until")
