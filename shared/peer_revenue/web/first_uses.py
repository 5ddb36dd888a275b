"""Fewer highlights: a page marks a word once in each abstract. The stored HTML, and the API, mark every use."""

import re

_MARK = re.compile(r'<mark data-ticker="([^"]*)"[^>]*>(.*?)</mark>', re.DOTALL)


def first_uses(html: str) -> str:
    marked: set[str] = set()

    def keep_first(mark: re.Match[str]) -> str:
        if mark[1] in marked:
            return mark[2]
        marked.add(mark[1])
        return mark[0]

    return _MARK.sub(keep_first, html)
