"""The model that turns a text into a vector: where it is kept, fetching it, and running it."""

import os
from functools import lru_cache
from hashlib import file_digest, sha256
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from numpy.typing import NDArray

from peer_revenue.errors import NotReady
from peer_revenue.store.files import move_whole

Floats = NDArray[np.float32]

# Names a folder with the two files below, or is `none`.
SETTING = "PEER_REVENUE_MODEL"
REPOSITORY, REVISION = "Xenova/all-MiniLM-L6-v2", "751bff37182d3f1213fa05d7196b954e230abad9"
TOKENIZER, WEIGHTS = "tokenizer.json", "onnx/model_quantized.onnx"
SHA256 = {
    TOKENIZER: "da0e79933b9ed51798a3ae27893d3c5fa4a201126cef75586296df9b4d2c62a0",
    WEIGHTS: "afdb6f1a0e45b715d0bb9b11772f032c399babd23bfc31fed1c170afc848bdb1",
}
MOST_TOKENS = 256

# Unless they are told so before they load, these libraries report to their makers.
os.environ.update(ORT_DISABLE_TELEMETRY="1", HF_HUB_DISABLE_TELEMETRY="1")


class SentenceModel:
    def __init__(self, folder: Path, threads: int) -> None:
        # Here, so that a function loads them only for a request that needs them.
        import onnxruntime
        from tokenizers import Tokenizer, Truncation

        self.identity = _identity([_digest(folder / name) for name in SHA256])
        tokenizer = Tokenizer.from_file(str(folder / TOKENIZER))
        tokenizer.truncation, tokenizer.padding = Truncation(MOST_TOKENS), None
        self._tokenizer = tokenizer.compile()
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = threads
        self._session = onnxruntime.InferenceSession(folder / WEIGHTS, options)

    def vector(self, text: str) -> Floats:
        """Of unit length. One text a run: the model is quantised anew for each, so a batch would blur them."""
        ids = np.array([self._tokenizer.encode(" ".join(text.split())).ids], np.int64)
        given = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
        inputs = {one.name: given[one.name] for one in self._session.get_inputs()}
        return unit(self._session.run(None, inputs)[0][0].mean(axis=0))


def unit(vectors: Floats) -> Floats:
    scaled: Floats = vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-9)
    return scaled


def is_turned_off() -> bool:
    return os.environ.get(SETTING, "").strip().lower() == "none"


def model_folder(*, fetch: bool) -> Path:
    """The host's, or else that of the pinned model."""
    if (named := os.environ.get(SETTING)) and not is_turned_off():
        return Path(named).expanduser()
    # Here, as a Lambda is always told its folder.
    from platformdirs import user_cache_path

    folder = user_cache_path("peer-revenue", appauthor=False) / f"model-{_identity([*SHA256.values()])}"
    if fetch:
        fetch_model(folder)
    return folder


def load_model(*, fetch: bool = False, threads: int = 1) -> SentenceModel:
    """No request waits for a download, so only embedding passes `fetch`."""
    if is_turned_off():
        raise NotReady("no_model", f"There is no sentence model, as {SETTING} is `none`.")
    folder = model_folder(fetch=fetch)
    try:
        return _loaded(folder, threads, tuple((folder / name).stat().st_mtime_ns for name in SHA256))
    except Exception as error:
        # Each library has errors of its own for a file that it cannot read.
        raise NotReady("no_model", f"The sentence model in {folder} cannot be read: {error}") from error


@lru_cache(maxsize=1)
def _loaded(folder: Path, threads: int, written: object) -> SentenceModel:
    return SentenceModel(folder, threads)


def fetch_model(folder: Path) -> None:
    """Whichever of the pinned files the folder lacks, or has damaged."""
    for name, digest in SHA256.items():
        if (folder / name).exists() and _digest(folder / name) == digest:
            continue
        from huggingface_hub import hf_hub_download

        with TemporaryDirectory() as scratch:
            try:
                path = Path(hf_hub_download(REPOSITORY, name, revision=REVISION, local_dir=scratch))
            except Exception as error:
                sentence = f"{REPOSITORY} could not be fetched from Hugging Face. Name a copy in {SETTING}."
                raise NotReady("no_model", f"{sentence} ({error})") from error
            if _digest(path) != digest:
                raise NotReady("no_model", f"Hugging Face's {name} is not the file that this release pins.")
            move_whole(path, folder / name)


def _digest(path: Path) -> str:
    with path.open("rb") as file:
        return file_digest(file, "sha256").hexdigest()


def _identity(digests: list[str]) -> str:
    return sha256("".join(digests).encode()).hexdigest()[:16]
