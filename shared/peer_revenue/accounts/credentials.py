"""Signing in, and changing or recovering a password."""

import secrets
import unicodedata
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import datetime

from argon2 import PasswordHasher
from argon2.exceptions import VerifyMismatchError

from peer_revenue.accounts import throttle
from peer_revenue.accounts.account import Account, find_account, read_account
from peer_revenue.accounts.tokens import Caller, Token, digest_of, drop_api_keys, new_session
from peer_revenue.errors import Forbidden, NotFound, Unauthenticated
from peer_revenue.market.portfolio import Portfolio
from peer_revenue.store.base import Store
from peer_revenue.store.retry import retried

# OWASP's parameters for argon2id on one core, which is what a Lambda has.
HASHER = PasswordHasher(time_cost=2, memory_cost=19 * 1024, parallelism=1)


@dataclass(frozen=True)
class NewSession:
    account_id: str
    handle: str
    token: str
    recovery_code: str | None = None


def _hash(password: str) -> str:
    return HASHER.hash(unicodedata.normalize("NFC", password))


def _matches(account: Account, password: str) -> bool:
    try:
        return HASHER.verify(account.password_hash, unicodedata.normalize("NFC", password))
    except VerifyMismatchError:
        return False


def _recovery_digest(code: str) -> str:
    return digest_of("".join(filter(str.isalnum, code)).lower())


def _new_recovery_code(account: Account) -> str:
    code = "-".join(secrets.token_hex(2) for _ in range(6))
    account.recovery_digest = _recovery_digest(code)
    return code


@contextmanager
def _guess(store: Store, address: str, now: datetime) -> Iterator[None]:
    """Charges for a guess before it is tried, so that guesses sent together cannot pass the limit."""
    throttle.spend(store, throttle.PASSWORD_CHECKS, address, now)
    throttle.spend(store, throttle.FAILED_SIGN_INS, address, now)
    try:
        yield
    except NotFound as error:
        raise _wrong_credentials() from error
    throttle.refund(store, throttle.FAILED_SIGN_INS, address)


def _wrong_credentials() -> Unauthenticated:
    return Unauthenticated("wrong_credentials", "The handle, or its password or recovery code, is wrong.")


def new_account(handle: str, password: str) -> tuple[Account, str]:
    """An account that is not yet stored, and its recovery code."""
    account = Account(
        id=secrets.token_hex(8), handle=handle, password_hash=_hash(password), portfolio=Portfolio()
    )
    return account, _new_recovery_code(account)


def sign_in(store: Store, handle: str, password: str, address: str, now: datetime) -> NewSession:
    with _guess(store, address, now):
        account = find_account(store, handle)
        if not _matches(account, password):
            raise _wrong_credentials()
    token, session = new_session(account, now)
    store.write([session])
    return NewSession(account.id, account.handle, token)


def confirm_password(store: Store, caller: Caller, password: str, address: str, now: datetime) -> None:
    caller.require_sign_in()
    with _guess(store, address, now):
        if not _matches(caller.account, password):
            raise Forbidden("wrong_password", "That is not this account's password.", field="password")


def _still_signed_in(store: Store, caller: Caller) -> tuple[Account, Token]:
    account, token = read_account(store, caller.account.id), Token.get(store, caller.token.key)
    if not token or token.epoch != account.epoch:
        raise Unauthenticated("invalid_token", "This sign-in has ended. Sign in again.")
    return account, token


@retried
def replace_recovery_code(store: Store, caller: Caller) -> str:
    account, _ = _still_signed_in(store, caller)
    code = _new_recovery_code(account)
    store.write([account.put()])
    return code


@retried
def issue_recovery_code(store: Store, handle: str) -> str:
    """For the operator, who has satisfied themselves that the player is who they say."""
    account = find_account(store, handle)
    code = _new_recovery_code(account)
    store.write([account.put()])
    return code


@retried
def change_password(store: Store, caller: Caller, new_password: str) -> None:
    """Ends every sign-in but the caller's, and the private feed. API keys carry on."""
    account, token = _still_signed_in(store, caller)
    account.password_hash = _hash(new_password)
    account.epoch = token.epoch = account.epoch + 1
    store.write([account.put(), token.save()])


def recover(
    store: Store, handle: str, new_password: str, address: str, now: datetime, code: str
) -> NewSession:
    """Spends the recovery code. Whoever had the account before loses every sign-in and API key."""
    with _guess(store, address, now):
        return _reset(store, handle, code, new_password, now)


@retried
def _reset(store: Store, handle: str, code: str, new_password: str, now: datetime) -> NewSession:
    account = find_account(store, handle)
    if not secrets.compare_digest(account.recovery_digest, _recovery_digest(code)):
        raise _wrong_credentials()
    account.password_hash = _hash(new_password)
    account.epoch += 1
    new_code, dropped = _new_recovery_code(account), drop_api_keys(account)
    token, session = new_session(account, now)
    store.write([account.put(), session, *dropped])
    return NewSession(account.id, account.handle, token, new_code)
