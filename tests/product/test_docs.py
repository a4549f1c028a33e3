"""Every sample in the manual runs, and prints what its comments say."""

import re
import shlex
import subprocess
import sys
from pathlib import Path

import numpy as np
import onnx
import pytest

from tests.support.nodes import ROOT, node_output

PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]


def samples(language):
    return [
        pytest.param(code, id=f"{page.name} {i}")
        for page in PAGES
        for i, code in enumerate(re.findall(rf"```{language}\n(.*?)```", page.read_text(), re.S))
    ]


def assert_prints_its_comments(code, output):
    promised = re.findall(r"(?:print|console\.log)\(.* (?:#|//) (.*)", code)
    lines = re.sub(r"\w+Array\(\d+\)", "", output).splitlines()
    assert promised
    assert [line.replace(" ", "") for line in lines] == [x.replace(" ", "") for x in promised]


@pytest.mark.parametrize("code", samples("python"))
def test_python_sample(code, tmp_path):
    output = subprocess.check_output([sys.executable, "-c", code], cwd=tmp_path, text=True)
    assert_prints_its_comments(code, output)


@pytest.mark.parametrize("code", samples("js"))
def test_javascript_sample(code):
    assert_prints_its_comments(code, node_output("--input-type=module", "-e", code))


def test_commands(tmp_path):
    model = """
        <ir_version: 10, opset_import: ["" : 17]>
        model (float[batch_size, 2] image) => (float[batch_size, 2] y) { y = Relu(image) }
    """
    onnx.save(onnx.parser.parse_model(model), tmp_path / "model.onnx")
    np.save(tmp_path / "photo.npy", [[-1.0, 2.0]])
    for arguments in re.findall(r"^webnn (.*)", (ROOT / "docs/models.md").read_text(), re.M):
        command = [Path(sys.executable).with_name("webnn"), *shlex.split(arguments, comments=True)]
        subprocess.run(command, cwd=tmp_path, check=True)
    assert np.load(tmp_path / "outputs.npz")["y"].tolist() == [[0, 2]]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links(page):
    for target, anchor in re.findall(r"\]\((?!http)([^)#]+)#?([^)]*)\)", page.read_text()):
        assert (page.parent / target).exists()
        if anchor:
            titles = re.findall(r"^#+ (.*)", (page.parent / target).read_text().lower(), re.M)
            assert anchor in [re.sub(r"[^\w -]", "", title).replace(" ", "-") for title in titles]
