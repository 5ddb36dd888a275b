"""How text is folded, and how it divides into words and terms. It does no I/O."""
