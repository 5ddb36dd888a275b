"""`peer-revenue import`: its speed, and its memory as the listings double."""

from tempfile import TemporaryDirectory

from benchmarks.support import COMMAND, listing_files, measured, rows_of


def main() -> None:
    files = listing_files()
    for chosen in (files[: len(files) // 4], files[: len(files) // 2], files):
        entries = sum(len(rows_of(path)) for path in chosen)
        with TemporaryDirectory() as data:
            seconds, cpu, megabytes = measured(COMMAND, "import", *chosen, "--data", data)
        print(
            f"{len(chosen)} listings, {entries:,} entries: {seconds:.0f} s ({cpu:.0f} s of CPU), "
            f"{entries / seconds:,.0f} a second, {megabytes:.0f} MB"
        )
