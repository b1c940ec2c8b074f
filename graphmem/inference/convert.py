"""Safetensors to a quantised GGUF, for Llama-style models that are published without one."""

import ctypes
import json
from pathlib import Path
from typing import Any

import gguf
import llama_cpp
import numpy as np
from numpy.typing import NDArray
from safetensors import safe_open

from graphmem.errors import ModelError
from graphmem.inference.llama_log import quiet_llama_log

ARCHITECTURES = {"llama": gguf.MODEL_ARCH.LLAMA, "smollm3": gguf.MODEL_ARCH.SMOLLM3}
# llama.cpp knows a pre-tokenizer by name; these are told apart by their first step.
PRE_TOKENIZERS = {"Digits": "smollm", "Split": "llama-bpe"}


def check_convertible(name: str, config: dict[str, Any]) -> None:
    if config.get("model_type") not in ARCHITECTURES or config.get("rope_scaling"):
        raise ModelError(
            f"{name} has no GGUF file, and graphmem converts only plain Llama and SmolLM models "
            f"(this is {config.get('model_type')!r}). Name a GGUF repository or file instead."
        )


def convert(source: Path, target: Path) -> None:
    """Write `target` whole or not at all. Q4_0 is the fastest quantisation on a CPU."""
    config = json.loads((source / "config.json").read_text("utf-8"))
    check_convertible(str(source), config)
    unquantised, partial = target.with_suffix(".f16"), target.with_suffix(".part")
    try:
        _write_gguf(source, config, unquantised)
        _quantise(unquantised, partial)
        partial.replace(target)
    finally:
        unquantised.unlink(missing_ok=True)
        partial.unlink(missing_ok=True)


def _write_gguf(source: Path, config: dict[str, Any], target: Path) -> None:
    architecture = ARCHITECTURES[config["model_type"]]
    writer = gguf.GGUFWriter(target, gguf.MODEL_ARCH_NAMES[architecture])
    _add_shape(writer, config)
    _add_tokenizer(writer, source, config)
    names = gguf.get_tensor_name_map(architecture, config["num_hidden_layers"])
    tensors = [
        (shard, name, shard.get_slice(name).get_shape())
        for shard in (safe_open(path, "pt") for path in sorted(source.glob("*.safetensors")))
        for name in shard.keys()  # noqa: SIM118 (not a dict)
    ]
    # Headers first and then one tensor at a time, so that memory never holds the whole model.
    for _, name, shape in tensors:
        gguf_name = names.get_name(name, try_suffixes=(".weight", ".bias"))
        if gguf_name is None:
            raise ModelError(f"Cannot convert {source}: the tensor {name} is not a Llama tensor.")
        kind = _stored_type(shape)
        writer.add_tensor_info(gguf_name, shape, kind, int(np.prod(shape)) * kind.itemsize)
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_ti_data_to_file()
    for shard, name, shape in tensors:
        values = shard.get_tensor(name)
        weights = (values.float() if len(shape) == 1 else values.half()).numpy()
        writer.write_tensor_data(_in_rotary_order(name, weights, config))
    writer.close()


def _stored_type(shape: list[int]) -> np.dtype[Any]:
    return np.dtype(np.float32 if len(shape) == 1 else np.float16)


def _in_rotary_order(name: str, weights: NDArray[Any], config: dict[str, Any]) -> NDArray[Any]:
    """llama.cpp rotates neighbouring rows of a head, where transformers rotates its two halves."""
    if ".q_proj." in name:
        heads = config["num_attention_heads"]
    elif ".k_proj." in name:
        heads = config["num_key_value_heads"]
    else:
        return weights
    halves = weights.reshape(heads, 2, -1, *weights.shape[1:])
    return halves.swapaxes(1, 2).reshape(weights.shape)


def _add_shape(writer: gguf.GGUFWriter, config: dict[str, Any]) -> None:
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_head_count(config["num_attention_heads"])
    writer.add_head_count_kv(config["num_key_value_heads"])
    writer.add_rope_dimension_count(config["hidden_size"] // config["num_attention_heads"])
    writer.add_rope_freq_base(config.get("rope_parameters", config).get("rope_theta", 10000.0))
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])
    writer.add_vocab_size(config["vocab_size"])


def _add_tokenizer(writer: gguf.GGUFWriter, source: Path, config: dict[str, Any]) -> None:
    tokenizer = json.loads((source / "tokenizer.json").read_text("utf-8"))
    options = json.loads((source / "tokenizer_config.json").read_text("utf-8"))
    steps = (tokenizer.get("pre_tokenizer") or {}).get("pretokenizers") or [{}]
    if steps[0].get("type") not in PRE_TOKENIZERS:
        raise ModelError(f"Cannot convert {source}: its tokenizer is not byte-level BPE.")
    added = {token["content"]: token["id"] for token in tokenizer["added_tokens"]}
    ids = tokenizer["model"]["vocab"] | added
    texts = {number: text for text, number in ids.items()}
    tokens = [texts.get(number, f"[PAD{number}]") for number in range(config["vocab_size"])]
    merges = tokenizer["model"]["merges"]
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre(PRE_TOKENIZERS[steps[0]["type"]])
    writer.add_token_list(tokens)
    writer.add_token_types(
        [gguf.TokenType.CONTROL if text in added else gguf.TokenType.NORMAL for text in tokens]
    )
    writer.add_token_merges([pair if isinstance(pair, str) else " ".join(pair) for pair in merges])
    writer.add_bos_token_id(config["bos_token_id"])
    writer.add_eos_token_id(ids[options["eos_token"]])
    writer.add_add_bos_token(False)
    template = source / "chat_template.jinja"
    writer.add_chat_template(
        template.read_text("utf-8") if template.exists() else options.get("chat_template")
    )


def _quantise(source: Path, target: Path) -> None:
    quiet_llama_log()
    options = llama_cpp.llama_model_quantize_default_params()
    options.ftype = llama_cpp.LLAMA_FTYPE_MOSTLY_Q4_0
    if llama_cpp.llama_model_quantize(bytes(source), bytes(target), ctypes.byref(options)):
        raise ModelError(f"llama.cpp could not write {target}. Is the disk full?")
