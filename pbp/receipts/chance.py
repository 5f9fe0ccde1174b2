"""Sealed chance: the host commits to a secret, and the player's nonce comes second."""

import hmac
from collections.abc import Iterator
from hashlib import sha256
from itertools import count
from struct import unpack
from typing import Literal, Protocol

_WORDS = 2**32

# Where the player's half of the chance came from, as an entry's `nonce_from` says it.
NonceSource = Literal["device", "mail", "post", "server"]


class ChanceSource(Protocol):
    def below(self, n: int, /) -> int:
        """Pick a whole number from 0 to n - 1, each as likely as the others."""
        ...


class Stream:
    """The random numbers that follow from one secret and one nonce."""

    def __init__(self, secret: bytes, nonce: bytes) -> None:
        self._words = _words(secret, nonce)

    def below(self, n: int, /) -> int:
        if not 0 < n <= _WORDS:
            raise ValueError(f"cannot choose among {n} things")
        # Words past the last whole multiple of n would favour the low results.
        limit = _WORDS - _WORDS % n
        while (word := next(self._words)) >= limit:
            pass
        return word % n


def seal_of(secret: bytes) -> bytes:
    return sha256(b"pbp1 seal" + secret).digest()


def mail_nonce(message_id: str) -> bytes:
    """Derive the nonce of a move by mail from its Message-ID, angle brackets included."""
    return sha256(b"pbp1 nonce" + message_id.encode(errors="replace")).digest()[:16]


def hidden_digest(secret: bytes, nonce: bytes, result: str) -> bytes:
    return sha256(b"pbp1 hidden" + secret + nonce + result.encode()).digest()


def _words(secret: bytes, nonce: bytes) -> Iterator[int]:
    for block in count():
        message = b"pbp1 chance" + block.to_bytes(4) + nonce
        yield from unpack(">8I", hmac.digest(secret, message, "sha256"))
