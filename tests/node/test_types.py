from pathlib import Path

import pytest

from tests.support.nodes import node_output


@pytest.mark.parametrize("libraries", ["es2022", "es2022,dom"])
def test_a_consumer_compiles_under_strict(libraries):
    options = ["--noEmit", "--strict", "--module", "node16", "--target", "es2022"]
    options += ["--lib", libraries, "--skipDefaultLibCheck", "--types", "node"]
    consumer = Path(__file__).with_name("consumer.mts")
    assert node_output("node_modules/typescript/bin/tsc", *options, consumer) == ""
