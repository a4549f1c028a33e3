"""Races webnn-openvino against its peers: python -m benchmarks"""

import os
import sys

# The peers must send no telemetry. OpenVINO's comes from its model converter.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"
sys.modules["openvino.tools.ovc"] = None  # type: ignore[assignment]
os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"
# The Hub's client overflows on the timeouts of years that some mirrors ask for.
if int(os.environ.get("HF_HUB_ETAG_TIMEOUT", "0")) > 86400:
    os.environ["HF_HUB_ETAG_TIMEOUT"] = "86400"
