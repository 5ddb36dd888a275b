import subprocess
import sys
from importlib import import_module
from pathlib import Path

from benchmarks.support import DATA

NAMES = sorted(path.stem for path in Path(__file__).parent.glob("*.py") if "\ndef main(" in path.read_text())

if not DATA.is_dir():
    sys.exit(f"The benchmarks need real listings in {DATA}, or in the folder that PEER_REVENUE_DATA names.")
if unknown := set(sys.argv[1:]) - set(NAMES):
    sys.exit(f"No benchmark is called {unknown.pop()}. Choose from: {', '.join(NAMES)}.")
if len(sys.argv) == 2:
    import_module(f"benchmarks.{sys.argv[1]}").main()
else:
    # A process each, so that one's memory and caches are not the next one's.
    for name in sys.argv[1:] or NAMES:
        print(f"\n== {name}", flush=True)
        subprocess.run([sys.executable, "-m", "benchmarks", name], check=True)
