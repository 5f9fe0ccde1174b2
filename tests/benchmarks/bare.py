"""The yardstick: Flask and SQLAlchemy doing two durable inserts and one signature."""

import logging
import sys

import waitress
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey
from flask import Flask, request
from sqlalchemy.orm import DeclarativeBase, Mapped, mapped_column

from pbp.store.database import Database


class Base(DeclarativeBase):
    pass


class Row(Base):
    __tablename__ = "rows"
    id: Mapped[int] = mapped_column(primary_key=True)
    data: Mapped[bytes]


if __name__ == "__main__":
    app, key, database = Flask("bare"), Ed25519PrivateKey.generate(), Database(sys.argv[1])
    Base.metadata.create_all(database.writer)

    @app.post("/<path:anywhere>")
    def sign(anywhere):
        signature = key.sign(request.get_data())
        with database.writing() as session:
            session.add_all([Row(data=request.get_data() * 5), Row(data=signature)])
        return {"signature": signature.hex()}

    logging.disable(logging.WARNING)
    waitress.serve(app, host="127.0.0.1", threads=int(sys.argv[2]), port=int(sys.argv[3]))
