"""How large each function is, and how often it runs. The estimate of the bill reads these too."""

# Memory buys processor time.
MEGABYTES = {"ingest": 512, "pricer": 1024, "feed": 1024, "site": 1024, "orders": 1024}
# A request must end within the HTTP API's 30 seconds.
SECONDS = {"ingest": 900, "pricer": 900, "feed": 25, "site": 25, "orders": 25}
EVERY_MINUTES = {"ingest": 5, "pricer": 15}
# These cannot write, and read at half the price, without waiting for the newest write.
READERS = ("feed", "site")
