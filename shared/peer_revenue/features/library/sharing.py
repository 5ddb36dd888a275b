"""Links that show anyone the papers with one tag, as they are now. They carry no note, and no name."""

from peer_revenue.accounts.account import Account, personal_key, unless_closing
from peer_revenue.accounts.links import code_digest, follow, new_secret
from peer_revenue.errors import NotFound, Rejected
from peer_revenue.features.library.stored import saved_ids
from peer_revenue.model import Model
from peer_revenue.store.base import Action, Delete, Key, Store
from peer_revenue.store.record import Record
from peer_revenue.store.retry import retried, write_all

MOST_SHARED_TAGS = 100


class TagLink(Record):
    """Where a link leads. Its key is random, so that two links do not show that one reader made both."""

    KEY = Key("tag-link#{link_key}", "-")

    link_key: str
    account_id: str
    tag: str


class SharedTags(Record):
    KEY = personal_key("{account_id}", "library-links")
    account_id: str
    # By tag. They are kept whole, so that the owner can copy a link again.
    link_keys: dict[str, str] = {}


def read_shared_tags(store: Store, account_id: str) -> SharedTags:
    return SharedTags(account_id=account_id).load(store)


@retried
def set_shared(store: Store, account_id: str, tag: str, *, wanted: bool) -> SharedTags:
    """Sharing a tag twice gives one link. Sharing it after revoking gives a new one."""
    shared = read_shared_tags(store, account_id)
    actions: list[Action] = []
    if wanted and tag not in shared.link_keys:
        shared.link_keys[tag] = new_secret()
        actions.append(TagLink(link_key=shared.link_keys[tag], account_id=account_id, tag=tag).put())
    elif not wanted and tag in shared.link_keys:
        actions.append(Delete(TagLink.key_of(shared.link_keys.pop(tag))))
    if len(shared.link_keys) > MOST_SHARED_TAGS:
        sentence = f"The limit is {MOST_SHARED_TAGS} shared tags. Revoke a link first."
        raise Rejected("too_many_shared", sentence, limit=MOST_SHARED_TAGS)
    store.write([shared.put(), *actions, unless_closing(store, account_id)])
    return shared


class SharedTagNames(Model):
    tags: list[str]


def own_shared_tags(store: Store, account_id: str) -> dict[str, SharedTagNames]:
    """For the download of one's data, which must open no link."""
    tags = sorted(read_shared_tags(store, account_id).link_keys)
    return {"shared": SharedTagNames(tags=tags)} if tags else {}


def erase_links(store: Store, account_id: str) -> None:
    """A step of deleting the account."""
    link_keys = read_shared_tags(store, account_id).link_keys.values()
    write_all(store, (Delete(TagLink.key_of(link_key)) for link_key in link_keys))


def open_link(store: Store, link_key: str) -> tuple[str, list[str]]:
    """The tag, and its papers newest first. A suspended account's links show nothing."""
    link = follow(store, TagLink, link_key, lambda link: [code_digest(link.link_key)])
    account = Account.find(store, link.account_id) if link else None
    if link and account and account.state == "active":
        return link.tag, saved_ids(store, account.id, link.tag)
    raise NotFound("unknown_link", "This link is wrong, or its owner has revoked it.", field="key")
