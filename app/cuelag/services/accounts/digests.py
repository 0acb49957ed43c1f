"""The secrets of logins, tokens and links. A copy of the database holds none of them."""

import hashlib
import secrets


def new_secret() -> str:
    """256 random bits, which are too many to guess, so a fast digest is enough to store."""
    return secrets.token_urlsafe(32)


def digest_of(text: str) -> str:
    """What is stored in a secret's place."""
    return hashlib.sha256(text.encode(errors="surrogatepass")).hexdigest()
