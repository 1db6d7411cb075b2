import numpy as np
import pytest
import torch

from lexsmith import InputError
from lexsmith.learners import loop
from lexsmith.learners.loop import Check, Schedule, run_training
from lexsmith.learners.neural import length_buckets


def fit(check, schedule, resume_file=None):
    torch.manual_seed(0)
    network = torch.nn.Sequential(torch.nn.Dropout(0.3), torch.nn.Linear(4, 1))
    inputs = torch.randn(6, 8, 4)

    def loss(batch):
        return (network(batch).float() - batch.sum(-1, keepdim=True)).square().mean()

    history = run_training(
        network, lambda _: inputs, loss, lambda step: check(step, network), schedule, resume_file
    )
    return network[1].weight.detach(), history


def test_it_stops_when_dev_stops_improving_and_keeps_the_best_weights():
    seen = {}

    def check(step, network):
        seen[step] = network[1].weight.clone()
        return Check(-abs(step - 12))

    weights, history = fit(check, Schedule(20, 0.1, patience=2))
    assert (history.steps, history.best) == ([6, 12, 18, 24], 1)
    assert torch.equal(weights, seen[12])


def test_a_resumed_run_equals_an_unbroken_one(tmp_path):
    def interrupted(step, _):
        if step == 8:
            raise KeyboardInterrupt
        return Check(step)

    schedule, file = Schedule(4, 0.1, batches_per_step=2, check_every=2), tmp_path / "state"
    with pytest.raises(KeyboardInterrupt):
        fit(interrupted, schedule, file)
    checked = []
    resumed, history = fit(lambda step, _: checked.append(step) or Check(step), schedule, file)
    assert (checked, history.steps) == ([8, 10, 12], [2, 4, 6, 8, 10, 12])
    assert torch.equal(resumed, fit(lambda step, _: Check(step), schedule)[0])
    with pytest.raises(InputError, match="other settings"):
        fit(interrupted, Schedule(5, 0.1), file)


@pytest.mark.parametrize("native", [True, False])
def test_bf16_only_where_the_processor_has_it(monkeypatch, native):
    monkeypatch.setattr(torch.cpu, "get_capabilities", lambda: {"avx512_bf16": native})
    with loop.mixed_precision(torch.device("cpu")):
        assert (torch.ones(2, 2) @ torch.ones(2, 2)).dtype == (torch.bfloat16 if native else torch.float32)


def test_batches_hold_every_row_once_and_rows_of_like_length():
    lengths = np.random.default_rng(0).integers(1, 200, size=203)
    batches = length_buckets(lengths, 8, np.random.default_rng(0))
    assert sorted(np.concatenate(batches)) == list(range(203))
    assert sum(lengths[batch].max() * len(batch) for batch in batches) < 1.1 * lengths.sum()
