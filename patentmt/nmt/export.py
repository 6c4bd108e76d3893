"""Our Transformer in CTranslate2's format."""

from pathlib import Path
from typing import Any

import numpy as np
from ctranslate2.specs import TransformerDecoderSpec, TransformerEncoderSpec, TransformerSpec

from patentmt.nmt.shortlist import lexicon_shortlist, write_shortlist
from patentmt.nmt.specs import Weights, save_spec, set_linear, set_norm
from patentmt.nmt.stored import WEIGHTS, StoredModel


def export(model: StoredModel, folder: Path, *, quantized: bool = True) -> None:
    settings, weights = model.settings, model.arrays(WEIGHTS)
    rotary = {"rotary_dim": 0, "rotary_interleave": False}  # 0 is the whole head
    encoder = TransformerEncoderSpec(settings.encoder_layers, settings.heads, **rotary)
    decoder = TransformerDecoderSpec(settings.decoder_layers, settings.heads, **rotary)

    target = weights["target_embedding"]
    prior = np.einsum("sk,skw->sw", weights["prior_weights"], target[weights["prior_ids"]])
    encoder.embeddings[0].weight = weights["source_embedding"] + prior
    encoder.scale_embeddings = np.float32(settings.source_scale)
    set_norm(encoder.layer_norm, weights, "encoder_norm")
    for number, layer in enumerate(encoder.layer):
        _set_layer(layer, weights, f"encoder.{number}")

    decoder.embeddings.weight = decoder.projection.weight = target
    decoder.projection.bias = weights["output_bias"]
    decoder.scale_embeddings = np.float32(settings.target_scale)
    set_norm(decoder.layer_norm, weights, "decoder_norm")
    for number, layer in enumerate(decoder.layer):
        _set_layer(layer, weights, f"decoder.{number}")
        _set_attention(layer.attention, weights, f"decoder.{number}.source_attention", "query", "key_value", "output")

    spec = TransformerSpec(encoder, decoder)
    spec.register_source_vocabulary(model.source.tokens)
    spec.register_target_vocabulary(model.target.tokens)
    save_spec(spec, folder, quantized=quantized)
    write_shortlist(folder, *lexicon_shortlist(model))


def _set_attention(spec: Any, weights: Weights, name: str, *projections: str) -> None:
    set_norm(spec.layer_norm, weights, f"{name}.norm")
    for linear, projection in zip(spec.linear, projections, strict=True):
        set_linear(linear, weights, f"{name}.{projection}")


def _set_layer(spec: Any, weights: Weights, name: str) -> None:
    _set_attention(spec.self_attention, weights, f"{name}.self_attention", "query_key_value", "output")
    set_norm(spec.ffn.layer_norm, weights, f"{name}.feed_forward.norm")
    set_linear(spec.ffn.linear_0, weights, f"{name}.feed_forward.inner")
    set_linear(spec.ffn.linear_1, weights, f"{name}.feed_forward.output")
