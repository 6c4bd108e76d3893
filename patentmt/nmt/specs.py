"""Filling and saving CTranslate2's model specifications, from weights that are named as PyTorch names them."""

from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

Weights = dict[str, NDArray[Any]]


def set_norm(spec: Any, weights: Weights, name: str) -> None:
    spec.gamma, spec.beta = weights[f"{name}.weight"], weights[f"{name}.bias"]


def set_linear(spec: Any, weights: Weights, *names: str) -> None:
    """Several layers that read the same input become one."""
    spec.weight = np.concatenate([weights[f"{name}.weight"] for name in names])
    if f"{names[0]}.bias" in weights:
        spec.bias = np.concatenate([weights[f"{name}.bias"] for name in names])


def save_spec(spec: Any, folder: Path, *, quantized: bool = True) -> None:
    from ctranslate2.specs.model_spec import visit_spec

    if quantized:
        visit_spec(spec, _quantize)
    spec.validate()
    spec.optimize()
    spec.save(str(folder))


def _quantize(layer: Any, path: str, weight: Any) -> None:
    """To int8, within ±63.

    A CPU without VNNI adds pairs of 8-bit products in 16 bits. With CTranslate2's own ±127, those sums saturate.
    """
    if path.endswith("/weight") and hasattr(layer, "weight_scale"):
        scale = 63 / np.abs(weight).max(1).clip(1e-12)
        layer.weight, layer.weight_scale = np.rint(weight * scale[:, None]).astype(np.int8), scale
