"""The option that chooses the engine."""

import copy

import pytest

import webnn
from tests.support.graphs import doubling, run

ENGINES = ["native", "openvino"]


def engine_of(**options):
    return doubling(context=webnn.create_context(**options)).engine


@pytest.mark.parametrize("engine", ENGINES)
def test_the_option_chooses_whatever_the_variable_and_survives_pickling(engine, monkeypatch):
    monkeypatch.setenv("WEBNN_ENGINE", next(other for other in ENGINES if other != engine))
    graph = doubling(context=webnn.create_context(engine=engine))
    for each in (graph, copy.deepcopy(graph), doubling(context=copy.deepcopy(graph.context))):
        assert run(each, x=[1, 2])["y"].tolist() == [2, 4]
        assert each.engine == engine


@pytest.mark.parametrize("engine", ENGINES)
def test_the_variable_stands_in_for_auto(engine, monkeypatch):
    monkeypatch.setenv("WEBNN_ENGINE", engine)
    assert engine_of() == engine_of(engine="auto") == engine


@pytest.mark.parametrize("setting", ["", "auto"])
def test_a_variable_that_chooses_nothing(setting, monkeypatch):
    monkeypatch.delenv("WEBNN_ENGINE", raising=False)
    chosen = engine_of()
    monkeypatch.setenv("WEBNN_ENGINE", setting)
    assert engine_of() == chosen in ENGINES


def test_an_unknown_engine(monkeypatch):
    with pytest.raises(TypeError, match=r'engine must be .*"native".*found "OpenVINO"'):
        webnn.create_context(engine="OpenVINO")
    monkeypatch.setenv("WEBNN_ENGINE", "fast")
    with pytest.raises(TypeError, match=r'WEBNN_ENGINE must be .*found "fast"'):
        webnn.create_context()


@pytest.mark.parametrize("device", ["gpu", "npu"])
def test_only_the_option_demands_the_cpu(device, monkeypatch):
    def outcome():
        try:
            return engine_of(device_type=device)
        except webnn.NotSupportedError as error:
            return str(error)

    with pytest.raises(webnn.NotSupportedError, match="runs only on the CPU"):
        webnn.create_context(device_type=device, engine="native")
    monkeypatch.delenv("WEBNN_ENGINE", raising=False)
    unset = outcome()
    monkeypatch.setenv("WEBNN_ENGINE", "native")
    assert outcome() == unset
