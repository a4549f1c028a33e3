"""Run with Optimum: exports a model of the Hub, or a kind of model with random weights."""

import sys

import transformers
from optimum.utils import NormalizedConfig

# Optimum keeps partial functions in classes, and since Python 3.14 those bind as methods do.
partial_of = NormalizedConfig.with_args.__func__
NormalizedConfig.with_args = classmethod(lambda *args, **kw: staticmethod(partial_of(*args, **kw)))

from optimum.exporters.onnx import onnx_export_from_model  # noqa: E402
from optimum.exporters.tasks import TasksManager  # noqa: E402

source, task, folder = sys.argv[1:]
transformers.set_seed(0)
loader = TasksManager.get_model_class_for_task(task)
model = (
    loader.from_pretrained(source)
    if "/" in source
    else loader.from_config(transformers.AutoConfig.for_model(source))
)
onnx_export_from_model(model.eval(), folder, task=task, do_validation=False)
