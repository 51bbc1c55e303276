"""Synthetic voices. Each take is kept in the cache, so a voice is needed only the first time."""

import importlib
import json
import re
import subprocess
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
from scipy.io import wavfile
from scipy.signal import resample_poly

from referee.hardware.microphone.remarks import RATE_HZ
from referee.hardware.voice.clips import Samples
from referee.hardware.voice.studio import Studio, polished

KOKORO_RATE_HZ = 24_000


def take(voice: str, words: str, folder: Path) -> Samples:
    """The words, trimmed of silence. `voice` is such as "flite:awb", and its model is under `folder`."""
    engine, name = voice.split(":")
    path = folder / "takes" / f"{engine}-{name}" / f"{re.sub(r'[^a-zA-Z]+', '-', words)}.wav"
    if not path.exists():
        path.parent.mkdir(parents=True, exist_ok=True)
        _speak(engine, name, words, folder, path)
    rate_hz, samples = wavfile.read(path)
    return polished(resample_poly(samples.astype(np.float32), RATE_HZ, rate_hz), RATE_HZ)


def _speak(engine: str, name: str, words: str, folder: Path, path: Path) -> None:
    match engine:
        case "flite":
            subprocess.run(["flite", "-voice", name, "-t", words, "-o", path], check=True)
        case "espeak":
            subprocess.run(["espeak-ng", "-v", name, "-w", path, words], check=True)
        case "piper":
            studio = _studio(folder / f"{name}.onnx")
            wavfile.write(path, studio.rate_hz, studio.best_take(words))
        case "kokoro":
            wavfile.write(path, KOKORO_RATE_HZ, _kokoro(name, words, folder))
        case _:
            raise SystemExit(f"There is no take {path}, and no engine called {engine} to make it.")


_studio = cache(Studio)


def _kokoro(name: str, words: str, folder: Path) -> Samples:
    model, symbols = _kokoro_model(folder)
    accent = "en-gb" if name.startswith("b") else "en-us"
    phonemes = subprocess.check_output(["espeak-ng", "-q", "--ipa", "-v", accent, words], text=True)
    ids = [symbols[each] for each in " ".join(phonemes.split()) + words[-1] if each in symbols]
    style = np.fromfile(folder / f"{name}.bin", np.float32).reshape(-1, 1, 256)[len(ids)]
    given = {"input_ids": np.array([[0, *ids, 0]]), "style": style, "speed": np.ones(1, np.float32)}
    return np.asarray(model.run(None, given)[0].ravel(), np.float32)


@cache
def _kokoro_model(folder: Path) -> tuple[Any, dict[str, int]]:
    model = importlib.import_module("onnxruntime").InferenceSession(folder / "model.onnx")
    return model, json.loads((folder / "tokenizer.json").read_bytes())["model"]["vocab"]
