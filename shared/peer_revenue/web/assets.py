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
    # Imported here, as a page needs only the digest. It parses scripts: rjsmin spoils nested template strings.
    from minify_html import minify

    start, end = "<script type=module>", "</script>"
    return (
        minify(start + script.decode() + end, minify_js=True).removeprefix(start).removesuffix(end).encode()
    )


@cache
def _digest() -> str:
    return sha256(b"".join(_sources().values())).hexdigest()[:12]


def static_url(name: str) -> str:
    return f"/static/{_digest()}/{name}"
