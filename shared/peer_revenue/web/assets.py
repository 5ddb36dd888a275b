"""Static files. Their addresses hold a digest of them all, so they can be cached for ever."""

from functools import cache
from hashlib import sha256
from pathlib import Path

from peer_revenue.web.routing import folders

STATIC = Path(__file__).with_name("static")
TYPES = {
    ".css": "text/css; charset=utf-8",
    ".js": "text/javascript; charset=utf-8",
    ".svg": "image/svg+xml",
    ".txt": "text/plain; charset=utf-8",
    ".woff2": "font/woff2",
}
FOR_EVER = {"Cache-Control": "public, max-age=31536000, immutable"}


def _name(path: Path, folder: Path) -> str:
    return path.relative_to(folder).as_posix() if folder == STATIC else f"{path.suffix[1:]}/{path.name}"


@cache
def _sources() -> dict[str, bytes]:
    """By the names under which they are sent. Every feature's scripts are in `js/`, beside the frame's."""
    found = {_name(path, folder): path for folder in folders("static") for path in folder.rglob("*")}
    files = {name: path.read_bytes() for name, path in sorted(found.items()) if path.suffix in TYPES}
    # Written as many sheets and sent as one.
    sheets = [name for name in files if name.endswith(".css")]
    files["site.css"] = b"\n".join(files.pop(name) for name in sheets)
    return files


@cache
def static_files() -> dict[str, bytes]:
    return {name: minified(body) if name.startswith("js/") else body for name, body in _sources().items()}


def minified(script: bytes) -> bytes:
    """Without comments or indentation. It takes a parser: rjsmin spoils a template string within another."""
    # Imported here, as a page needs only the digest.
    import tree_sitter_javascript
    from tree_sitter import Language, Parser

    waiting = [Parser(Language(tree_sitter_javascript.language())).parse(script).root_node]
    kept, end = bytearray(), 0
    while waiting:
        node = waiting.pop()
        if node.child_count and node.type not in ("string", "template_string", "regex"):
            waiting += reversed(node.children)
        elif node.type != "comment":
            if gap := script[end : node.start_byte]:
                kept += _between(bytes(kept[-1:]), gap, script[node.start_byte : node.start_byte + 1])
            end = node.end_byte
            kept += script[node.start_byte : end]
    return bytes(kept)


def _between(before: bytes, gap: bytes, after: bytes) -> bytes:
    """Nothing, if a mark beside the gap already parts the two. A line break may end a statement."""
    if before in b"{([,;" or after in b"})],;":
        return b""
    if b"\n" in gap:
        return b"\n"
    return b"" if before in b'})]=:?&|>"`' or after in b'{([=:?&|"`' else b" "


@cache
def _digest() -> str:
    return sha256(b"".join(_sources().values())).hexdigest()[:12]


def static_url(name: str) -> str:
    return f"/static/{_digest()}/{name}"
