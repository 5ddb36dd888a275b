"""What arXiv is like: ids, categories, its schedule, its formats, and how to follow it."""
