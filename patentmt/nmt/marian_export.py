"""A Marian model in CTranslate2's format.

CTranslate2's own converter needs PyTorch and transformers, which are gigabytes, and takes the decoder's first input
to be zero, which it is not in a model that transformers has trained.
"""

import json
from pathlib import Path
from typing import Any

import numpy as np
from ctranslate2.specs import Activation, TransformerDecoderSpec, TransformerEncoderSpec, TransformerSpec
from safetensors.numpy import load_file

from patentmt.nmt.specs import Weights, save_spec, set_linear, set_norm

_ACTIVATIONS = {"relu": Activation.RELU, "gelu": Activation.GELU, "swish": Activation.SWISH, "silu": Activation.SWISH}
_TIED = ("model.shared", "model.encoder.embed_tokens", "model.decoder.embed_tokens", "lm_head")  # any may be stored
_NEVER = -1e4  # as a token's bias


def export_marian(config: dict[str, Any], vocabulary: Path, weights_file: Path, folder: Path) -> None:
    weights = _read_weights(weights_file)
    shared = next((weights[f"{name}.weight"] for name in _TIED if f"{name}.weight" in weights), None)
    ids = json.loads(vocabulary.read_bytes())
    tokens = sorted(ids, key=ids.__getitem__)
    if shared is None or len(shared) < len(tokens) or sorted(ids.values()) != list(range(len(ids))):
        raise ValueError(f"its weights do not fit {vocabulary.name}")
    tokens += [f"<unused{number}>" for number in range(len(tokens), len(shared))]

    activation = _ACTIVATIONS[config.get("activation_function", "gelu")]
    encoder, decoder = (
        kind(config[f"{side}_layers"], config[f"{side}_attention_heads"], pre_norm=False, activation=activation)
        for side, kind in (("encoder", TransformerEncoderSpec), ("decoder", TransformerDecoderSpec))
    )
    for side, stack in ("encoder", encoder), ("decoder", decoder):
        stack.scale_embeddings = bool(config.get("scale_embedding"))
        stack.position_encodings.encodings = _positions(config["max_position_embeddings"], shared.shape[1])
        for number, layer in enumerate(stack.layer):
            _set_layer(layer, weights, f"model.{side}.layers.{number}")
    encoder.embeddings[0].weight = decoder.embeddings.weight = shared
    decoder.projection.weight = weights.get("lm_head.weight", shared)
    decoder.projection.bias = weights.get("final_logits_bias", np.zeros(len(shared), np.float32)).flatten()
    decoder.projection.bias[[config["pad_token_id"], *range(len(ids), len(tokens))]] = _NEVER

    spec = TransformerSpec(encoder, decoder)
    spec.config.decoder_start_token = tokens[config["decoder_start_token_id"]]
    spec.register_source_vocabulary(tokens)
    spec.register_target_vocabulary(tokens)
    folder.mkdir()
    save_spec(spec, folder)


def _read_weights(path: Path) -> Weights:
    if path.suffix == ".safetensors":
        return {name: array.astype(np.float32, copy=False) for name, array in load_file(path).items()}
    import torch

    return {name: tensor.float().numpy() for name, tensor in torch.load(path, "cpu", weights_only=True).items()}


def _positions(count: int, width: int) -> np.ndarray:
    """Sines, then cosines."""
    angles = np.arange(count)[:, None] / 10_000 ** (np.arange(0, width, 2) / width)
    return np.hstack([np.sin(angles), np.cos(angles)]).astype(np.float32)


def _set_layer(spec: Any, weights: Weights, name: str) -> None:
    attentions = [(spec.self_attention, f"{name}.self_attn", [("q", "k", "v"), ("out",)])]
    if hasattr(spec, "attention"):
        attentions.append((spec.attention, f"{name}.encoder_attn", [("q",), ("k", "v"), ("out",)]))
    for attention, prefix, groups in attentions:
        set_norm(attention.layer_norm, weights, f"{prefix}_layer_norm")
        for linear, group in zip(attention.linear, groups, strict=True):
            set_linear(linear, weights, *(f"{prefix}.{part}_proj" for part in group))
    set_norm(spec.ffn.layer_norm, weights, f"{name}.final_layer_norm")
    set_linear(spec.ffn.linear_0, weights, f"{name}.fc1")
    set_linear(spec.ffn.linear_1, weights, f"{name}.fc2")
