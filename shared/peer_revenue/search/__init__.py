"""Finding papers by their text and authors. See docs/search.md.

`query` and `marking` need no index. To read the index start at `opening`; to write it, at `indexing`.
"""
