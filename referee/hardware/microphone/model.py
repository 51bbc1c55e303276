"""The speech model, Moonshine tiny: fetching it, and asking it what a remark may have been."""

import os
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.special import log_softmax

from referee.errors import InputError
from referee.hardware.microphone.remarks import Sound

REPOSITORY = "onnx-community/moonshine-tiny-ONNX"
REVISION = "a6da1241cd305dcd64eab1edbd615f2bb9aabb95"
"""The one that the recogniser's figures were set on. Once it is in the cache, the hub is not asked again."""
FILES = ("tokenizer.json", "onnx/encoder_model.onnx", "onnx/decoder_model_merged.onnx")
FOLDER_VARIABLE = "REFEREE_SPEECH_MODEL"
NOT_INSTALLED = "Listening is not installed. In the clone, run: pip install '.[listen]'."

LEVEL_RMS = 0.05
LIKELY = -3.0
"""The natural logarithm of a probability, as all the figures here are. Any text this likely is followed."""
HOPELESS = -14.0
"""A phrase that is wanted is followed until it falls to this."""
MOST_TOKENS = 4
"""Enough for any phrase that is wanted. The model is apt to repeat a short remark without end."""
START, END = 1, 2
"""The tokens that open and close a text."""

Tokens = tuple[int, ...]


class Reading(NamedTuple):
    """Something that may have been said."""

    text: str
    begins: float
    """The log probability that the remark begins so."""
    whole: float
    """And that it ends there."""


def model_files() -> list[Path]:
    """The model's `FILES`, from the user's folder or else the hub. It may raise `InputError`."""
    if folder := os.environ.get(FOLDER_VARIABLE):
        if missing := [name for name in FILES if not Path(folder, name).is_file()]:
            raise InputError(f"{FOLDER_VARIABLE} is {folder}, which has no {missing[0]}.")
        return [Path(folder, name) for name in FILES]
    try:
        from huggingface_hub import hf_hub_download
    except ImportError as error:
        raise InputError(NOT_INSTALLED) from error
    try:
        return [Path(hf_hub_download(REPOSITORY, name, revision=REVISION)) for name in FILES]
    except Exception as error:  # The hub's errors and those of its connection share no other base.
        raise InputError(
            f"The speech model could not be fetched from huggingface.co ({type(error).__name__}). "
            "It needs the internet once, and 113 MB of disk."
        ) from error


class SpeechModel:
    """Scores the phrases that are wanted, and their likely rivals, by a beam search on one thread."""

    def __init__(self, wanted: Iterable[str]) -> None:
        # Or ONNX Runtime reports its use to its makers.
        os.environ["ORT_DISABLE_TELEMETRY"] = "1"
        try:
            import onnxruntime
            from tokenizers import Tokenizer
        except ImportError as error:
            raise InputError(NOT_INSTALLED) from error
        tokenizer, *networks = model_files()
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        try:
            self._tokenizer = Tokenizer.from_file(tokenizer).compile()
            self._encoder, self._decoder = (onnxruntime.InferenceSession(path, options) for path in networks)
        except Exception as error:  # Nor do ONNX's.
            raise InputError(f"The speech model in {tokenizer.parent} is damaged.") from error
        self._wanted = {
            tuple(self._tokenizer.encode(text, add_special_tokens=False).ids)
            for phrase in wanted
            for text in (phrase, phrase.capitalize())
        }
        self._beginnings = {each[: n + 1] for each in self._wanted for n in range(len(each))}
        self._endings = [END, *map(self._tokenizer.token_to_id, ".,!?")]
        self._no_memory = {
            each.name: np.zeros((1, each.shape[1], 0, each.shape[3]), np.float32)
            for each in self._decoder.get_inputs()
            if each.name.startswith("past")
        }

    def readings(self, sound: Sound) -> Iterator[Reading]:
        """It stops as soon as the remark is plainly nothing that is wanted."""
        samples = sound.astype(np.float32)[None]
        samples = (samples - samples.mean()) * (LEVEL_RMS / max(samples.std(), 1.0))
        (encoded,) = self._encoder.run(None, {"input_values": samples})
        beam: dict[Tokens, float] = {(): 0.0}
        memory, has_found = self._no_memory, False
        for _ in range(MOST_TOKENS + 1):
            nexts, memory = self._step(list(beam), encoded, memory)
            longer, parents = {}, []
            for row, (tokens, begins) in enumerate(beam.items()):
                odds = nexts[row] + begins
                whole = float(np.logaddexp.reduce(odds[self._endings]))
                yield Reading(self._tokenizer.decode(tokens), begins, whole)
                has_found |= tokens in self._wanted
                for token in self._worth_following(tokens, odds):
                    longer[*tokens, token] = float(odds[token])
                    parents.append(row)
            if not longer or (not has_found and self._beginnings.isdisjoint(longer)):
                return
            beam, memory = longer, {name: rows[parents] for name, rows in memory.items()}

    def _worth_following(self, tokens: Tokens, odds: NDArray[np.float32]) -> list[int]:
        wanted = {each[-1] for each in self._beginnings if each[:-1] == tokens and odds[each[-1]] > HOPELESS}
        return sorted(wanted.union(np.flatnonzero(odds > LIKELY).tolist()).difference(self._endings))

    def _step(
        self, beam: list[Tokens], encoded: NDArray[np.float32], memory: dict[str, NDArray[np.float32]]
    ) -> tuple[NDArray[np.float32], dict[str, NDArray[np.float32]]]:
        """The log probability of each next token for each text, and what the decoder now remembers."""
        is_under_way = memory is not self._no_memory
        given = {
            "input_ids": np.array([tokens[-1:] or (START,) for tokens in beam], np.int64),
            "encoder_hidden_states": encoded.repeat(len(beam), axis=0),
            "use_cache_branch": np.array([is_under_way]),
        }
        # What it makes of the sound is given at the first step only.
        fresh = [name for name in memory if "decoder" in name or not is_under_way]
        outputs = ["logits", *(name.replace("past_key_values", "present") for name in fresh)]
        logits, *remembered = self._decoder.run(outputs, given | memory)
        return log_softmax(logits[:, -1], axis=1), memory | dict(zip(fresh, remembered, strict=True))
