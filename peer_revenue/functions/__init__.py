"""One Lambda entry per function, and the HTTP layer that three of them share."""

import gc
import os

# A cold start makes much that lasts and no garbage, so the collector waits until `runtime` is ready.
if "AWS_LAMBDA_FUNCTION_NAME" in os.environ:
    gc.disable()
    # pydantic would search every installed package for plugins.
    os.environ["PYDANTIC_DISABLE_PLUGINS"] = "1"
