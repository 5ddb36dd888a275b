"""A topic's curve and its papers, as two pandas data frames. It needs no account.

python examples/topic_frames.py http://127.0.0.1:8000 '"world model"'
"""

import sys
from typing import Any

import pandas as pd
import requests


def get(site: str, route: str, **parameters: str | int | None) -> Any:
    reply = requests.get(f"{site}/api/v1/{route}", parameters, timeout=30)
    if not reply.ok:
        raise RuntimeError(reply.json()["detail"])
    return reply.json()


def curve(site: str, query: str) -> pd.DataFrame:
    points = pd.DataFrame(get(site, "curve", q=query)["points"]).astype({"period": "datetime64[s]"})
    return points.assign(per_thousand=1000 * points["papers"] / points["total"]).set_index("period")


def papers(site: str, query: str) -> pd.DataFrame:
    fields, rows, cursor = ["id", "appeared", "title", "byline", "gist"], [], None
    while True:
        page = get(site, "search", q=query, sort="date", fields=",".join(fields), limit=100, cursor=cursor)
        rows += page["papers"]
        if not (cursor := page["next"]):
            return pd.DataFrame(rows, columns=fields).set_index("id")


if __name__ == "__main__":
    site, query = sys.argv[1:]
    print(curve(site, query), papers(site, query), sep="\n\n")
