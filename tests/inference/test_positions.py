import copy

import torch
from transformers import DebertaV2Config, DebertaV2Model

from graphmem.inference.positions import remember_positions


def test_remembered_positions_are_projected_once_and_change_no_result():
    torch.manual_seed(0)
    sizes = {"vocab_size": 50, "hidden_size": 16, "intermediate_size": 16, "position_buckets": 4}
    attention = {"relative_attention": True, "share_att_key": True, "pos_att_type": ["p2c", "c2p"]}
    config = DebertaV2Config(num_hidden_layers=1, num_attention_heads=2, **sizes, **attention)
    plain = DebertaV2Model(config).eval()
    quick, lengths = copy.deepcopy(plain), []
    quick.encoder.layer[0].attention.self.key_proj.register_forward_hook(
        lambda _, given, __: lengths.append(given[0].shape[1])
    )
    remember_positions(quick)
    # The table has 8 rows, and so has the last text.
    for length in (5, 6, 8):
        text = torch.randint(50, (1, length))
        with torch.inference_mode():
            assert torch.equal(quick(text)[0], plain(text)[0])
    assert lengths == [5, 8, 6, 8, 8]
