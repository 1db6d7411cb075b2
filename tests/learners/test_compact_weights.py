import numpy as np
import onnxruntime
import pytest
import torch
import toy_data
from onnx import TensorProto, helper, numpy_helper

import lexsmith
from lexsmith.learners.graphs import OPSET, store_compactly
from lexsmith.learners.integer_products import integer_products


def test_a_palette_is_stored_in_four_bits_and_loses_nothing():
    weights = np.random.default_rng(0).choice(np.int8([-55, -3, 8, 19, 41]), (301, 200))
    graph = helper.make_graph(
        [helper.make_node("Identity", ["weights"], ["scores"])],
        "test",
        [],
        [helper.make_tensor_value_info("scores", TensorProto.INT8, weights.shape)],
        [numpy_helper.from_array(weights, "weights")],
    )
    model = helper.make_model(graph, opset_imports=[helper.make_opsetid("", OPSET)], ir_version=9)
    stored = store_compactly(model).SerializeToString()
    assert len(stored) < 0.55 * weights.size
    assert np.array_equal(onnxruntime.InferenceSession(stored).run(None, {})[0], weights)


def test_a_small_hybrid_learns(tmp_path, tiny_encoder):
    rows = toy_data.rows()
    lexsmith.train(rows, tmp_path / "small-hybrid", model="small-hybrid", encoder=tiny_encoder)
    found = lexsmith.predict(tmp_path / "small-hybrid", texts=[row["text"] for row in rows])
    assert (
        np.mean([each["predicted"]["label"] == row["label"] for each, row in zip(found, rows, strict=True)])
        > 0.9
    )


@pytest.mark.parametrize("bias", [True, False])
def test_integer_products_are_near_the_true_ones_and_leave_no_trace(monkeypatch, bias):
    monkeypatch.setattr(torch.cpu, "get_capabilities", lambda: {"avx512_vnni": True})
    torch.manual_seed(0)
    layer = torch.nn.Linear(256, 320, bias=bias).requires_grad_(False)
    # Tokens of very different sizes, and one of padding.
    states = torch.randn(2, 3, 256) * torch.tensor([1e3, 1e-1, 0])[:, None]
    wanted = torch.randn(2, 3, 320)

    def both_ways():
        given = states.clone().requires_grad_()
        output = layer(given)
        output.backward(wanted)
        return output.detach(), given.grad

    exact = both_ways()
    with integer_products(layer):
        for near, true in zip(both_ways(), exact, strict=True):
            assert not torch.equal(near, true)
            assert ((near - true).norm(dim=-1) <= 0.03 * true.norm(dim=-1)).all()
    assert torch.equal(both_ways()[0], exact[0])
