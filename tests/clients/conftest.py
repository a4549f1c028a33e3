import json

import onnx
import pytest
from tokenizers import Tokenizer, models, pre_tokenizers

from tests.clients.converting import convert
from tests.clients.encoder import encoder

WORDS = ["[PAD]", "[UNK]", "A", "cat", "sleeps", "on", "the", "sofa"]


@pytest.fixture(scope="session")
def folder(tmp_path_factory):
    """The small encoder, laid out as on Hugging Face, and converted."""
    folder = tmp_path_factory.mktemp("cache") / "owner/encoder"
    (folder / "onnx").mkdir(parents=True)
    onnx.save(encoder(), folder / "onnx/model.onnx")
    convert(folder / "onnx/model.onnx")
    tokenizer = Tokenizer(models.WordPiece({word: i for i, word in enumerate(WORDS)}))
    tokenizer.pre_tokenizer = pre_tokenizers.BertPreTokenizer()
    tokenizer.save(str(folder / "tokenizer.json"))
    (folder / "config.json").write_text('{"model_type": "bert"}')
    settings = {"tokenizer_class": "BertTokenizer", "pad_token": "[PAD]", "unk_token": "[UNK]"}
    (folder / "tokenizer_config.json").write_text(json.dumps(settings))
    return folder
