"""A folder for each feature. Its `__init__.py` declares it: see `web/declaration.py`."""
