"""One Lambda entry each: wiring for AWS, and nothing else."""

import gc

# A start makes many objects and almost no garbage, so by default it would spend a tenth of its time looking for some.
gc.set_threshold(100_000)
