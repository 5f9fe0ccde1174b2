"""The private keys, in files that only their owner can read."""

import os
import secrets
from pathlib import Path

from cryptography.exceptions import UnsupportedAlgorithm
from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey

from pbp.receipts.signing import key_id
from pbp.settings import SetupError

_COOKIES, _FORUM = _SECRETS = "cookies.secret", "forum.secret"


class Keyring:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._loaded: dict[bytes, Ed25519PrivateKey] = {}

    def path(self, public: bytes) -> Path:
        return self.folder / f"{key_id(public).hex()}.pem"

    def private(self, public: bytes) -> Ed25519PrivateKey:
        if public not in self._loaded:
            self._loaded[public] = self._read(public)
        return self._loaded[public]

    def make(self) -> bytes:
        key = Ed25519PrivateKey.generate()
        public = key.public_key().public_bytes_raw()
        pem = key.private_bytes(
            serialization.Encoding.PEM,
            serialization.PrivateFormat.PKCS8,
            serialization.NoEncryption(),
        )
        write_privately(self.path(public), pem)
        return public

    def cookie_secret(self) -> bytes:
        """Give the secret for cookies and invites. If it is lost, people open their links again."""
        return self._secret(_COOKIES)

    def forum_secret(self) -> bytes:
        """Give the key for forum passwords. If it is lost, narrators have to give theirs again."""
        return self._secret(_FORUM)

    def renew_secrets(self) -> None:
        for name in _SECRETS:
            write_privately(self.folder / name, secrets.token_bytes(32))

    def take_secrets_of(self, other: "Keyring") -> bool:
        """Copy another keyring's secrets, and say whether the one that makes invites changed."""
        before = self.cookie_secret()
        for path in filter(Path.exists, (other.folder / name for name in _SECRETS)):
            write_privately(self.folder / path.name, path.read_bytes())
        return self.cookie_secret() != before

    def _secret(self, name: str) -> bytes:
        path = self.folder / name
        if not path.exists():
            write_privately(path, secrets.token_bytes(32), replace=False)
        return path.read_bytes()

    def _read(self, public: bytes) -> Ed25519PrivateKey:
        path = self.path(public)
        try:
            key = serialization.load_pem_private_key(path.read_bytes(), password=None)
            if isinstance(key, Ed25519PrivateKey) and key.public_key().public_bytes_raw() == public:
                return key
            trouble = "holds another key than the one that signed this database"
        except FileNotFoundError:
            trouble = "is missing"
        except PermissionError:
            raise SetupError(
                f"The signing key {path} is there, but this user may not read it. "
                "Give the instance folder back to the user that runs pbp, with chown -R."
            ) from None
        except (OSError, TypeError, ValueError, UnsupportedAlgorithm):
            trouble = "cannot be read as a key"
        raise SetupError(
            f"The signing key {path} {trouble}. Put it back from a backup's keys folder. "
            "If it is gone for good, run: pbp rotate-key --lost"
        )


def leave_to_owner(path: Path) -> None:
    """As root, give a new file to its folder's owner, so that the service can still read it."""
    if os.name == "posix" and os.geteuid() == 0:
        folder = path.parent.stat()
        os.chown(path, folder.st_uid, folder.st_gid, follow_symlinks=False)


def make_folder(path: Path) -> None:
    if not path.exists():
        path.mkdir(mode=0o700, parents=True, exist_ok=True)
        leave_to_owner(path)


def write_privately(path: Path, data: bytes, *, replace: bool = True) -> None:
    """Write a file for its owner alone. It appears whole or not at all, even in a power cut."""
    make_folder(path.parent)
    draft = path.with_name(f".{secrets.token_hex(8)}")
    try:
        with open(draft, "xb", opener=lambda name, flags: os.open(name, flags, 0o600)) as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        leave_to_owner(draft)
        if replace:
            draft.replace(path)
        else:
            os.link(draft, path)
    except FileExistsError:
        pass  # Another process was first, and its file stands.
    finally:
        draft.unlink(missing_ok=True)
    if os.name == "posix":
        folder = os.open(path.parent, os.O_RDONLY)
        os.fsync(folder)
        os.close(folder)
