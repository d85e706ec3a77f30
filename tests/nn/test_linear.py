import pytest
import torch

from spacy_koref.nn.linear import Linear


@pytest.mark.parametrize("shape", [(), (0,), (1,), (33,), (512,), (1100,), (4700,), (7, 90)])
@pytest.mark.parametrize(("reduced", "tolerance"), [(False, 1e-5), (True, 0.03)])
def test_blocks_give_the_plain_product(shape, reduced, tolerance):
    torch.manual_seed(0)
    layer, inputs = Linear(24, 5).eval(), torch.randn(*shape, 24)
    with torch.no_grad(), torch.autocast("cpu", torch.bfloat16, reduced):
        outputs = layer(inputs)
    torch.testing.assert_close(outputs.float(), layer(inputs), atol=tolerance, rtol=0)
