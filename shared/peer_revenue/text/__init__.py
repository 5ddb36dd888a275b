"""How running text divides into words and terms. It does no I/O."""
