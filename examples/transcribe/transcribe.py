"""Prints what is said in a WAV file, with openai/whisper-tiny."""

import argparse
from pathlib import Path

import numpy as np
from huggingface_hub import hf_hub_download
from numpy.typing import NDArray
from scipy.io import wavfile
from scipy.signal import resample_poly
from tokenizers import Tokenizer
from whisper import MODEL, RATE, SAMPLES, build_decoder, build_encoder, read_json

import webnn

Floats = NDArray[np.float32]
MOST_TOKENS = 224


def read_wav(path: Path) -> Floats:
    """One channel from -1 to 1, at the model's rate."""
    rate, data = wavfile.read(path)
    samples = data.astype(np.float32)
    if data.dtype.kind != "f":
        samples = samples / 2 ** (8 * data.itemsize - 1) - (data.dtype.kind == "u")
    return np.asarray(
        resample_poly(samples.mean(1) if data.ndim > 1 else samples, RATE, rate), np.float32
    )


def split_at_pauses(samples: Floats) -> list[Floats]:
    """Pieces of up to 30 seconds, each cut at the quietest tenth of a second of its last five."""
    pieces, tenth = [], RATE // 10
    while len(samples) > SAMPLES:
        loudness = np.abs(samples[SAMPLES - 5 * RATE : SAMPLES]).reshape(-1, tenth).mean(1)
        cut = SAMPLES - 5 * RATE + int(loudness.argmin()) * tenth + tenth // 2
        pieces.append(samples[:cut])
        samples = samples[cut:]
    return [*pieces, samples]


class Transcriber:
    def __init__(self) -> None:
        self.context = webnn.create_context()
        self.encoder, self.decoder = build_encoder(self.context), build_decoder(self.context)
        self.settings = read_json("generation_config.json")
        self.tokenizer = Tokenizer.from_file(hf_hub_download(MODEL, "tokenizer.json")).compile()

    def text_of(self, samples: Floats) -> str:
        settings, end = self.settings, self.settings["eos_token_id"]
        padded = np.pad(samples, (0, SAMPLES - len(samples)))
        heard = self.context.compute_sync(self.encoder, {"samples": padded})
        pasts = [name for name in self.decoder.inputs if name.startswith("past")]
        pairs = {name: name.replace("past", "present") for name in pasts}
        state = self.context.create_state(self.decoder, pairs)

        def feed(token: int) -> Floats:
            inputs = {"token": [token], **heard}
            return self.context.compute_sync(self.decoder, inputs, state=state)["logits"].ravel()

        logits = feed(settings["decoder_start_token_id"])
        feed(max(settings["lang_to_id"].values(), key=logits.item))
        feed(settings["task_to_id"]["transcribe"])
        tokens: list[int] = [settings["no_timestamps_token_id"]]
        while tokens[-1] != end and len(tokens) <= MOST_TOKENS:
            logits = feed(tokens[-1])
            logits[settings["suppress_tokens"]] = -np.inf
            # The tokens after the end of a text are not words.
            tokens.append(int(logits[: end + 1].argmax()))
        return str(self.tokenizer.decode(tokens, skip_special_tokens=True)).strip()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("wav", type=Path)
    try:
        samples = read_wav(parser.parse_args().wav)
    except (OSError, ValueError) as error:
        parser.error(f"cannot read the WAV file: {error}")
    transcriber = Transcriber()
    # The model makes up words for silence.
    for piece in filter(np.any, split_at_pauses(samples)):
        print(transcriber.text_of(piece), flush=True)


if __name__ == "__main__":
    main()
