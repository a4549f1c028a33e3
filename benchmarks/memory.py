"""What this process holds."""

import re
from pathlib import Path


def peak_bytes() -> float:
    return 1024 * float(re.findall(r"VmHWM:\s*(\d+)", Path("/proc/self/status").read_text())[0])
