"""arXiv's listings carry no flag for a withdrawal: it is a new version whose comments say so."""

import re

_WITHDRAWN = re.compile(r"\bwithdraw", re.IGNORECASE)


def is_withdrawn(comments: str | None, abstract: str, *, replaced: bool) -> bool:
    return replaced and bool(_WITHDRAWN.search(comments or "") or _WITHDRAWN.search(abstract[:60]))
