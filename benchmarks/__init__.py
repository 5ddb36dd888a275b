"""Measurements on real listings. `make bench` runs them all, and `make bench ARGS=NAME` one."""
