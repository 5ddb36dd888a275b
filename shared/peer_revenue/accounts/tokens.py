"""Sign-ins and API keys. The store holds only a token's hash, so a copy of it lets nobody in."""

import secrets
from collections.abc import Collection
from dataclasses import dataclass
from datetime import datetime, timedelta
from hashlib import sha256

from peer_revenue.accounts.account import EVERY_SCOPE, Account, ApiKey, KeyScope, read_account
from peer_revenue.clock import must_wait
from peer_revenue.errors import Forbidden, NotFound, Rejected, Unauthenticated
from peer_revenue.store.base import Delete, Key, Put, Store
from peer_revenue.store.record import Record
from peer_revenue.store.retry import retried

SESSION_LIFE = timedelta(days=90)
MAX_API_KEYS = 10


class Token(Record):
    KEY = Key("token#{digest}", "-")
    digest: str
    account_id: str
    # A sign-in has an epoch and an end. An API key has neither, and lasts while its account lists it.
    epoch: int | None = None
    ends: datetime | None = None
    api_key: str | None = None

    def save(self) -> Put:
        return self.put(expires=int(self.ends.timestamp()) if self.ends else None)

    def admits(self, account: Account, now: datetime) -> bool:
        if self.api_key:
            return self.api_key in account.api_keys
        return self.epoch == account.epoch and must_wait(self.ends, now, SESSION_LIFE)


@dataclass(frozen=True)
class Caller:
    account: Account
    token: Token

    def require_sign_in(self) -> None:
        """A leaked API key may trade, but cannot take the account over."""
        if self.token.api_key:
            raise Forbidden(
                "sign_in_required", "An API key cannot manage the account. Sign in with the password."
            )

    def require_scope(self, scope: str) -> None:
        """A sign-in has them all. Whatever may change the library may also read it."""
        key = self.account.api_keys.get(self.token.api_key or "")
        if key and scope not in key.scopes and not (scope == "read" and "library" in key.scopes):
            sentence = f"This API key lacks the scope `{scope}`. Make one that has it, on /portfolio."
            raise Forbidden("scope_required", sentence, field="Authorization", scope=scope)


def digest_of(secret: str) -> str:
    # The secrets are long and random, so a fast hash is enough.
    return sha256(secret.encode()).hexdigest()


def new_session(account: Account, now: datetime) -> tuple[str, Put]:
    secret = f"prs_{secrets.token_urlsafe(32)}"
    token = Token(
        digest=digest_of(secret), account_id=account.id, epoch=account.epoch, ends=now + SESSION_LIFE
    )
    return secret, token.save()


def authenticate(store: Store, secret: str, now: datetime) -> Caller:
    if token := Token.find(store, digest_of(secret)):
        account = read_account(store, token.account_id)
        if token.admits(account, now):
            return Caller(account, token)
    raise Unauthenticated(
        "invalid_token", "This token is unknown, has expired or was revoked. Sign in again."
    )


def sign_out(store: Store, caller: Caller) -> None:
    if caller.token.api_key:
        revoke_api_key(store, caller.account.id, caller.token.api_key)
    else:
        store.write([Delete(caller.token.key)])


@retried
def create_api_key(
    store: Store, account_id: str, name: str, now: datetime, scopes: Collection[KeyScope] = EVERY_SCOPE
) -> tuple[str, ApiKey, str]:
    """Returns the key's id, the key and its secret."""
    account = read_account(store, account_id)
    if len(account.api_keys) >= MAX_API_KEYS:
        raise Rejected(
            "too_many_keys",
            f"An account has at most {MAX_API_KEYS} API keys. Revoke one first.",
            limit=MAX_API_KEYS,
        )
    key_id, secret = secrets.token_hex(6), f"prk_{secrets.token_urlsafe(32)}"
    given = tuple(one for one in EVERY_SCOPE if one in scopes)
    key = account.api_keys[key_id] = ApiKey(name=name, digest=digest_of(secret), created=now, scopes=given)
    store.write(
        [account.put(), Token(digest=digest_of(secret), account_id=account_id, api_key=key_id).save()]
    )
    return key_id, key, secret


@retried
def revoke_api_key(store: Store, account_id: str, key_id: str) -> None:
    account = read_account(store, account_id)
    if not (api_key := account.api_keys.pop(key_id, None)):
        raise NotFound("unknown_key", "You have no API key with that id.")
    store.write([account.put(), Delete(Token.key_of(api_key.digest))])


def drop_api_keys(account: Account) -> list[Delete]:
    dropped, account.api_keys = account.api_keys, {}
    return [Delete(Token.key_of(api_key.digest)) for api_key in dropped.values()]
