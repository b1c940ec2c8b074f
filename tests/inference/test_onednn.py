import copy

import pytest
import torch
from transformers import BertConfig, BertModel

from graphmem.inference.onednn import pack_weights, quantise_weights
from graphmem.inference.tables import leave_tables_on_disk


def small_model():
    torch.manual_seed(0)
    sizes = {"vocab_size": 50, "hidden_size": 32, "intermediate_size": 48}
    return BertModel(BertConfig(num_hidden_layers=2, num_attention_heads=2, **sizes)).eval()


@pytest.mark.parametrize("published_as", [torch.float32, torch.float16, torch.bfloat16])
def test_packed_weights_and_a_table_on_disk_give_the_same_results(published_as, tmp_path):
    small_model().to(published_as).save_pretrained(tmp_path)
    plain = small_model().to(published_as).float()
    leave_tables_on_disk(packed := copy.deepcopy(plain), tmp_path)
    pack_weights(packed)
    (tmp_path / "model.safetensors").unlink()
    is_x86 = torch.backends.cpu.get_cpu_capability().startswith("AVX")
    assert any(isinstance(it, torch.nn.Linear) for it in packed.modules()) is not is_x86
    assert not [*packed.embeddings.word_embeddings.parameters()]
    for shape in ((1, 1), (3, 70)):
        text = torch.randint(50, shape)
        with torch.inference_mode():
            torch.testing.assert_close(packed(text)[0], plain(text)[0])


def test_a_model_with_nothing_to_pack_is_not_copied():
    model = torch.nn.Sequential(torch.nn.Embedding(5, 4), torch.nn.Linear(4, 2))
    places = [weight.data_ptr() for weight in model.parameters()]
    pack_weights(model)
    assert [weight.data_ptr() for weight in model.parameters()] == places


@torch.inference_mode()
def test_quantised_weights_give_nearly_the_same_results_in_any_batch():
    plain = small_model()
    for layer in (it for it in plain.encoder.modules() if isinstance(it, torch.nn.Linear)):
        layer.weight.mul_(5)  # Or the layers would hardly count beside their inputs.
        layer.bias.normal_()
    quantise_weights(quantised := copy.deepcopy(plain))
    text = torch.randint(50, (3, 70))
    together = quantised(text)[0]
    is_x86 = torch.backends.cpu.get_cpu_capability().startswith("AVX")
    assert torch.allclose(together, plain(text)[0], atol=1e-3) is not is_x86
    assert (together - plain(text)[0]).abs().mean() < 0.02
    assert (together[:1] - quantised(text[:1])[0]).abs().mean() < 1e-3
