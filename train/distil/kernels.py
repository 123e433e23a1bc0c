"""Builds kernels.cu, with nvcc for a GPU or else as C++, and calls it on tensors."""

import ctypes
import functools
import subprocess
import tempfile
from pathlib import Path

import torch

# The fields of `Pass` in kernels.cu, each of 64 bits.
FIELDS = """
    count area width mixed words_known players arms lexicon is_station rows
    embedding lines fadings bias nearness policy
    words stations lengths summits vectors pooled logits
    logit_slopes pooled_slopes slopes policy_slopes nearness_slopes bias_slopes
    embedding_slopes line_slopes log_fading_slopes
""".split()
PLACES = {name: place for place, name in enumerate(FIELDS)}
COMPILERS = {
    "cuda": ["nvcc", "-arch=native", "-Xcompiler", "-fPIC"],
    "cpu": ["c++", "-x", "c++", "-fPIC"],
}


@functools.cache
def library(kind: str) -> ctypes.CDLL:
    source = Path(__file__).with_name("kernels.cu")
    with tempfile.TemporaryDirectory() as folder:
        built = Path(folder, "kernels.so")
        flags = ["-std=c++17", "-O2", "-shared", "-o", str(built), str(source)]
        subprocess.run(COMPILERS[kind] + flags, check=True)
        return ctypes.CDLL(str(built))


class Pass:
    """What the kernels know of one batch. It keeps alive the tensors that they point to."""

    def __init__(self, device: torch.device) -> None:
        self._library = library(device.type)
        self._fields = (ctypes.c_int64 * len(FIELDS))()
        self._tensors: dict[str, torch.Tensor] = {}

    def __getitem__(self, name: str) -> torch.Tensor:
        return self._tensors[name]

    def set(self, **fields: int | torch.Tensor) -> None:
        for name, value in fields.items():
            if isinstance(value, torch.Tensor):
                self._tensors[name] = value.contiguous()
                value = self._tensors[name].data_ptr()
            self._fields[PLACES[name]] = value

    def run(self, kernel: str, lanes: int) -> None:
        if error := getattr(self._library, kernel)(self._fields, lanes):
            raise RuntimeError(f"the kernel {kernel} failed with CUDA error {error}")
