"""What every table has in common.

Times are Unix seconds, and ids are random, so rows can move between databases.
"""

import secrets
from dataclasses import dataclass
from typing import Annotated, Any, ClassVar

from sqlalchemy import JSON, BigInteger, ForeignKey, LargeBinary, MetaData, Text
from sqlalchemy.orm import DeclarativeBase, mapped_column

Time = Annotated[int, mapped_column(BigInteger)]
Id = Annotated[str, mapped_column(primary_key=True, default=lambda: secrets.token_hex(12))]
Key = Annotated[int, mapped_column(primary_key=True, autoincrement=False)]
InThread = Annotated[
    str, mapped_column(ForeignKey("threads.id", ondelete="CASCADE"), primary_key=True)
]
OfMember = Annotated[str, mapped_column(ForeignKey("members.id", ondelete="CASCADE"), index=True)]
OfThread = Annotated[str, mapped_column(ForeignKey("threads.id", ondelete="CASCADE"), index=True)]
OfPerson = Annotated[str, mapped_column(ForeignKey("people.id", ondelete="CASCADE"), index=True)]


@dataclass(frozen=True)
class Fates:
    """What erasing and a restore do to each of a table's columns. A test fails for one left out.

    Each field has names of columns, with spaces between them. Where a table's primary key is kept,
    so is the set of its rows.
    """

    # A person's own. Erasing removes them, and no restore brings them back.
    words: str = ""
    # These go back to what the backup has.
    story: str = ""
    # These stay as they were just before the restore.
    kept: str = ""


class Base(DeclarativeBase):
    fates: ClassVar[Fates]
    metadata = MetaData(
        naming_convention={
            "ix": "ix_%(table_name)s_%(column_0_N_name)s",
            "uq": "uq_%(table_name)s_%(column_0_name)s",
            "fk": "fk_%(table_name)s_%(column_0_name)s",
            "pk": "pk_%(table_name)s",
        }
    )
    type_annotation_map = {str: Text, bytes: LargeBinary, dict[str, Any]: JSON}
