import pytest
import torch

from spacy_koref.nn.linear import Linear


@pytest.mark.parametrize("shape", [(), (0,), (1,), (33,), (512,), (1100,), (7, 90)])
def test_blocks_give_the_plain_product(shape):
    torch.manual_seed(0)
    layer, inputs = Linear(24, 5).eval(), torch.randn(*shape, 24)
    with torch.autocast("cpu", torch.bfloat16):
        outputs = layer(inputs)
    torch.testing.assert_close(outputs.float(), layer(inputs), atol=0.03, rtol=0)
