"""What the benchmarks share."""

import os
from pathlib import Path

DATA = Path(os.environ.get("PEER_REVENUE_DATA") or Path(__file__).parents[2] / "shared" / "data")
