"""Races webnn-openvino against its peers: python -m benchmarks"""

import os
import sys

# The peers must send no telemetry. OpenVINO's comes from its model converter.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"
sys.modules["openvino.tools.ovc"] = None  # type: ignore[assignment]
