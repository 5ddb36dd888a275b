"""Papers in an index, without a market."""

from datetime import date
from itertools import count

from peer_revenue.arxiv.description import Metadata
from peer_revenue.papers.changes import write_papers
from peer_revenue.papers.paper import Paper
from peer_revenue.search.grammar import parse_query
from peer_revenue.search.indexing import update_index
from peer_revenue.search.opening import open_index
from peer_revenue.store.files import FolderFiles
from tests.support.memory import MemoryStore

_numbers = count(1)


def paper(title="A title", abstract="Nothing to see.", day=date(2025, 9, 1), listed=True, **fields):
    """One that is not `listed` is the back catalogue's, and dated by its id."""
    defaults = {"id": f"{day:%y%m}.{next(_numbers):05d}", "authors": ["Bo Roe"], "categories": ["cs.DC"]}
    listing = {"announced": day, "announced_as": "new"} if listed else {}
    return Paper(title=title, abstract=abstract, updated=day, **defaults | listing | fields)


def old_papers(number, abstract="Nothing to see.", as_of=date(2025, 1, 1)):
    """Records of the back catalogue, from each of three years in turn."""
    fields = {"title": "A title", "authors": ["Bo Roe"], "categories": ["cs.DC"], "as_of": as_of}
    return [Metadata(id=f"{20 + n % 3}01.{n + 1:05d}", abstract=abstract, **fields) for n in range(number)]


class WatchedFiles(FolderFiles):
    """Calls `before`, as `stores.Watched` does, ahead of each change."""

    def __init__(self, folder, before):
        super().__init__(folder)
        self.before = before

    def put(self, name, source):
        self.before("write", ())
        super().put(name, source)

    def delete(self, name):
        self.before("write", ())
        super().delete(name)


def index_of(papers, folder, bulk=False):
    """With `bulk`, each period has a segment of its own."""
    store, files = MemoryStore(), FolderFiles(folder)
    write_papers(store, papers, bulk=bulk)
    update_index(store, files)
    return open_index(store, files)


def found(store, files, text=""):
    return sorted(open_index(store, files).ids(parse_query(text)))
