"""Which years a search could have found papers in."""

from collections import Counter

from peer_revenue.search.index import Counts

# A listing cross-lists a few papers that are years old. Those do not make their years held.
LEAST_SHARE = 0.01


def years_held(totals: Counts) -> str:
    papers: Counter[int] = Counter()
    for day, count in (*totals.days.items(), *totals.months.items()):
        papers[day.year] += count
    if not papers:
        return "No papers are held here yet."
    first = min(year for year, count in papers.items() if count >= LEAST_SHARE * max(papers.values()))
    span = f"{first} to {max(papers)}" if first < max(papers) else first
    earlier = sum(count for year, count in papers.items() if year < first)
    return f"The papers held here are from {span}" + (
        f", and {earlier:,} from earlier years." if earlier else "."
    )
