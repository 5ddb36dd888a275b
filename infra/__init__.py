"""The AWS stack, and the bundles that its functions run."""

import os
import sys
from pathlib import Path

# CDK is a Node program. It runs on the Node that is pinned with it, whatever else is installed.
os.environ.setdefault("JSII_NODE", str(Path(sys.executable).with_name("node")))
