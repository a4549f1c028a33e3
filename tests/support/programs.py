"""Runs Python in a process of its own, for what would harm or depend on the test's."""

import os
import subprocess
import sys
import textwrap

from tests.support.nodes import ROOT

ROUNDS = int(os.environ.get("WEBNN_TEST_ROUNDS", "10"))
PRELUDE = """
import asyncio, os, sys, threading, time
import numpy as np
import webnn
from tests.support.graphs import *
"""


def start_python(code, *arguments, **variables):
    command = [sys.executable, "-c", PRELUDE + textwrap.dedent(code), *map(str, arguments)]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    return subprocess.Popen(command, cwd=ROOT, env=os.environ | variables, text=True, **pipes)


def finish(process, timeout=120):
    """The exit code, the output and the errors. A process that hangs fails the test."""
    with process:
        try:
            output, errors = process.communicate(timeout=timeout)
        finally:
            process.kill()
    return process.returncode, output.strip(), errors


def python_output(code, *arguments, **variables):
    status, output, errors = finish(start_python(code, *arguments, **variables))
    assert (status, errors) == (0, ""), f"exit code {status}: {errors}"
    return output
