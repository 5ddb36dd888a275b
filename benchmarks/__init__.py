"""Measurements on real listings. `make bench` runs them all, and `make bench ARGS=NAME` one."""

# Before numpy loads, as it limits the threads that numpy starts in the product too.
import peer_revenue.cli  # noqa: F401
