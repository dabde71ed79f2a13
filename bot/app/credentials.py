"""The App's identity: from the environment, or else from the file that the set-up page wrote."""

import json
import os
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path

from cryptography.exceptions import UnsupportedAlgorithm
from cryptography.hazmat.primitives.asymmetric.rsa import RSAPrivateKey
from cryptography.hazmat.primitives.serialization import load_pem_private_key

from checks.core.errors import CannotRun

FILE_NAME = "credentials.json"
APP_ID, KEY, KEY_FILE, SECRET = (
    f"TRUEGREEN_{name}" for name in ("APP_ID", "PRIVATE_KEY", "PRIVATE_KEY_FILE", "WEBHOOK_SECRET")
)
CLIENT_ID, CLIENT_SECRET = "TRUEGREEN_CLIENT_ID", "TRUEGREEN_CLIENT_SECRET"


@dataclass(frozen=True)
class Credentials:
    app_id: str
    private_key: str = field(repr=False)
    webhook_secret: str = field(repr=False)
    api_url: str = ""  # the GitHub on which the set-up page made the App; TRUEGREEN_GITHUB_API_URL outranks it
    public_url: str = ""  # as given on the set-up page; TRUEGREEN_PUBLIC_URL outranks it
    client_id: str = ""  # with the secret, it lets people sign in
    client_secret: str = field(default="", repr=False)


def read_credentials(data_dir: Path) -> Credentials | None:
    """None where there are none at all. Raises CannotRun where they are incomplete or unusable."""
    credentials = _of_app(data_dir)
    client_id, client_secret = (os.environ.get(name, "").strip() for name in (CLIENT_ID, CLIENT_SECRET))
    if bool(client_id) != bool(client_secret):
        raise CannotRun(f"Signing in needs both {CLIENT_ID} and {CLIENT_SECRET}. Set both, or neither.")
    if credentials and client_id:
        return replace(credentials, client_id=client_id, client_secret=client_secret)
    return credentials


def _of_app(data_dir: Path) -> Credentials | None:
    app_id, key, key_file = (os.environ.get(name, "").strip() for name in (APP_ID, KEY, KEY_FILE))
    secret = os.environ.get(SECRET, "")
    if not (app_id or key or key_file or secret):
        return _from_file(data_dir / FILE_NAME)
    needed = {APP_ID: app_id, f"{KEY} or {KEY_FILE}": key or key_file, SECRET: secret.strip()}
    if missing := [name for name, value in needed.items() if not value]:
        raise CannotRun(f"The App's credentials are incomplete. Set {' and '.join(missing)}, or unset the others.")
    if key:  # many secret stores can hold only one line
        return Credentials(app_id, _checked(key.replace("\\n", "\n"), KEY), secret)
    try:
        return Credentials(app_id, _checked(Path(key_file).read_text(errors="replace"), KEY_FILE), secret)
    except OSError as error:  # the value is not shown: it may be the key itself
        raise CannotRun(f"{KEY_FILE} cannot be read ({error.strerror}). Give the path of the .pem file.") from None


def write_credentials(data_dir: Path, credentials: Credentials) -> None:
    """Store them whole or not at all, readable by their owner alone."""
    draft = data_dir / f"{FILE_NAME}.new"
    draft.unlink(missing_ok=True)
    with open(os.open(draft, os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o600), "w") as file:
        json.dump({"version": 1, **asdict(credentials)}, file, indent=2)
        file.flush()
        os.fsync(file.fileno())
    draft.replace(data_dir / FILE_NAME)


def _from_file(path: Path) -> Credentials | None:
    try:
        data = json.loads(path.read_bytes())
        if not data["webhook_secret"]:
            raise ValueError
        key = _checked(data["private_key"], str(path))
        optional = {name: data.get(name, "") + "" for name in ("api_url", "public_url", "client_id", "client_secret")}
        return Credentials(str(data["app_id"]), key, data["webhook_secret"], **optional)
    except (FileNotFoundError, NotADirectoryError):
        return None
    except (OSError, ValueError, KeyError, TypeError, AttributeError):
        raise CannotRun(f"{path} cannot be read. Restore it from a backup, or delete it to set up anew.") from None


def _checked(pem: str, source: str) -> str:
    try:
        if isinstance(load_pem_private_key(pem.encode(), None, unsafe_skip_rsa_key_validation=True), RSAPrivateKey):
            return pem
    except (ValueError, TypeError, UnsupportedAlgorithm):
        pass
    raise CannotRun(f"{source} holds no RSA private key. Use the .pem file from the App's settings page, whole.")
