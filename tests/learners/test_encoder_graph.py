import json
import shutil
from contextlib import nullcontext
from unittest.mock import MagicMock

import numpy as np
import pytest
import torch
import transformers
from huggingface_hub.errors import HfHubHTTPError, LocalEntryNotFoundError
from onnx import TensorProto, helper, numpy_helper, save
from safetensors.numpy import load_file
from tokenizers import Tokenizer, models, processors

from lexsmith.core.errors import InputError
from lexsmith.learners.encoder_graph import Block, EncoderGraph
from lexsmith.learners.published import Published, published
from lexsmith.runtime.network import Network, open_session

IDS = np.random.default_rng(0).integers(5, 30, (1, 150))
SIZES = {"vocab_size": 60, "max_position_embeddings": 160, "initializer_range": 0.15}
USUAL = {"hidden_size": 32, "num_hidden_layers": 2, "num_attention_heads": 2, "intermediate_size": 64}


def last_mean(folder, ids=IDS, four_bits=False):
    graph = EncoderGraph(published(str(folder)), [Block("mean", 2, 1)], four_bits)
    model = graph.ending_in(graph.vector, sum(graph.widths))
    return open_session(model.SerializeToString()).run(None, {"input_ids": ids})[0]


@pytest.mark.parametrize("family", ["bert", "roberta", "xlm-roberta", "camembert", "mpnet", "distilbert"])
def test_each_family_gives_what_transformers_does(tmp_path, tiny_encoder, family):
    own = {"dim": 32, "n_layers": 2, "n_heads": 2, "hidden_dim": 64} if family == "distilbert" else USUAL
    torch.manual_seed(0)
    model = transformers.AutoModelForMaskedLM.from_config(
        transformers.AutoConfig.for_model(family, **SIZES, **own)
    ).eval()
    for name, value in model.named_parameters():
        if "bias" in name or "norm" in name.lower():
            value.data += (2 if "relative" in name else 0.2) * torch.randn_like(value)
    model.save_pretrained(tmp_path)
    shutil.copy(f"{tiny_encoder}/tokenizer.json", tmp_path)
    for ids in (IDS, IDS[:, :3]):
        expected = model.base_model(torch.from_numpy(ids)).last_hidden_state.mean(dim=1).detach().numpy()
        assert np.abs(last_mean(tmp_path, ids) - expected).max() < 0.06
        assert np.corrcoef(last_mean(tmp_path, ids, four_bits=True), expected)[0, 1] > 0.95


@pytest.mark.parametrize("threads", ["1", "3", ""])
def test_windows_read_side_by_side_score_as_they_do_alone(tiny_encoder, monkeypatch, threads):
    monkeypatch.setenv("OMP_NUM_THREADS", threads)
    graph = EncoderGraph(published(str(tiny_encoder)), [Block("mean", 2, 1)], four_bits=False)
    network = Network(graph.ending_in(graph.vector, sum(graph.widths)).SerializeToString())
    lengths, ids = np.arange(3, 12), IDS[0, :108].reshape(9, 12)
    found = network.score(ids, (np.arange(12) < lengths[:, None]).astype(np.int64))
    alone = [last_mean(tiny_encoder, row[None, :length]) for row, length in zip(ids, lengths, strict=True)]
    np.testing.assert_allclose(found, np.vstack(alone), atol=1e-5)


def test_published_onnx_is_read_like_safetensors(tmp_path, tiny_encoder):
    """As torch exports it: a layer's matrix has no name, and is transposed."""
    folder = shutil.copytree(tiny_encoder, tmp_path / "onnx-only", ignore=shutil.ignore_patterns("model.*"))
    tensors, nodes = load_file(f"{tiny_encoder}/model.safetensors"), []
    for number, key in enumerate([key for key in tensors if tensors[key].ndim == 2 and "layer." in key]):
        tensors[f"onnx::MatMul_{number}"] = tensors.pop(key).T
        nodes.append(helper.make_node("MatMul", ["x", f"onnx::MatMul_{number}"], [f"product{number}"]))
        nodes.append(helper.make_node("Add", [key.replace("weight", "bias"), f"product{number}"], [key]))
    constants = [numpy_helper.from_array(value, key) for key, value in tensors.items()]
    given = helper.make_tensor_value_info("x", TensorProto.FLOAT, None)
    (folder / "onnx").mkdir()
    save(
        helper.make_model(helper.make_graph(nodes, "test", [given], [], constants)),
        folder / "onnx/model.onnx",
    )
    assert np.array_equal(last_mean(folder, IDS[:, :20]), last_mean(tiny_encoder, IDS[:, :20]))


@pytest.mark.parametrize(("status", "asked_last"), [(404, "onnx/model.onnx"), (503, "model.safetensors")])
def test_only_a_mirrors_404_means_that_a_file_is_absent(monkeypatch, tiny_encoder, status, asked_last):
    asked = []

    def download(name, file):
        asked.append(file)
        if file == "model.safetensors":
            cause = HfHubHTTPError("refused", response=MagicMock(status_code=status))
            raise LocalEntryNotFoundError("not in the cache") from cause
        return f"{tiny_encoder}/{file.replace('onnx/model.onnx', 'model.safetensors')}"

    monkeypatch.setattr("huggingface_hub.hf_hub_download", download)
    monkeypatch.setattr("lexsmith.learners.published.must_use_cache", lambda name: False)
    with nullcontext() if status == 404 else pytest.raises(InputError, match="Could not load"):
        published("someone/encoder")
    assert asked[-1] == asked_last


def test_a_checkpoint_in_torchs_own_format_is_read_through_transformers(tmp_path, tiny_encoder):
    folder = shutil.copytree(tiny_encoder, tmp_path / "old", ignore=shutil.ignore_patterns("model.*"))
    torch.save(
        transformers.AutoModel.from_pretrained(tiny_encoder).state_dict(), folder / "pytorch_model.bin"
    )
    assert np.array_equal(last_mean(folder, IDS[:, :20]), last_mean(tiny_encoder, IDS[:, :20]))


@pytest.mark.parametrize(
    ("file", "content", "message"),
    [
        ("config.json", json.dumps({"model_type": "deberta-v2"}), "--model hf:"),
        ("config.json", "{", "Could not load"),
        ("model.safetensors", "cut short", "Could not load"),
        ("tokenizer.json", "{}", "Could not load"),
    ],
)
def test_an_unusable_encoder_is_refused(tmp_path, tiny_encoder, file, content, message):
    (shutil.copytree(tiny_encoder, tmp_path / "bad") / file).write_text(content)
    with pytest.raises(InputError, match=message):
        published(str(tmp_path / "bad"))


def test_a_multilingual_vocabulary_keeps_latin_and_the_scripts_of_the_texts():
    pieces = ["<s>", "<unk>", "суд", "δίκη", "Mi", "été", *"суд", "<mask>"]
    tokenizer = Tokenizer(models.Unigram([(piece, -1.0) for piece in pieces], unk_id=1))
    tokenizer.add_special_tokens(["<s>", "<mask>", "<extra>"])
    tokenizer.post_processor = processors.TemplateProcessing("<s> $A", special_tokens=[("<s>", 0)])
    table, names = "embeddings.word_embeddings.weight", np.array([*pieces, "<extra>"])
    cut = Published("toy", {}, tokenizer, {table: np.arange(len(names))}).for_scripts_of(["νόμος"])
    read = names[cut[table][cut.tokenizer.encode("δίκηMiétéсуд<mask><extra>").ids].astype(int)]
    assert read.tolist() == ["<s>", "δίκη", "Mi", "été", *"суд", "<mask>", "<extra>"]
    assert len(cut[table]) == len(names) - 1
