import pytest
import torch
import transformers
from scripted_server import scripted_host
from tokenizers import Tokenizer, models, normalizers, pre_tokenizers, processors

from lexsmith.language_models import server

WORDS = """the this we not never fraud shall . , tribunal ruling record reasons today describes reviews cites
costs idea notion thought matter story reason way thing answer detail mentions explains shows findings ideas
details think believe feel 随 后 即 离 开 去 现 场 他""".split()


@pytest.fixture(scope="session")
def masked_model(tmp_path_factory):
    """With random weights, so that it offers negations and terms of art as readily as anything else."""
    folder = tmp_path_factory.mktemp("masked")
    specials = {f"{name}_token": f"[{name.upper()}]" for name in ("pad", "unk", "cls", "sep", "mask")}
    vocabulary = {token: index for index, token in enumerate([*specials.values(), *WORDS])}
    tokenizer = Tokenizer(models.WordPiece(vocabulary, unk_token="[UNK]"))
    tokenizer.normalizer = normalizers.BertNormalizer()
    tokenizer.pre_tokenizer = pre_tokenizers.BertPreTokenizer()
    tokenizer.post_processor = processors.BertProcessing(("[SEP]", 3), ("[CLS]", 2))
    transformers.PreTrainedTokenizerFast(tokenizer_object=tokenizer, **specials).save_pretrained(folder)
    torch.manual_seed(0)
    shape = {"hidden_size": 4, "num_hidden_layers": 1, "num_attention_heads": 1, "intermediate_size": 8}
    config = transformers.BertConfig(vocab_size=len(vocabulary), max_position_embeddings=32, **shape)
    transformers.BertForMaskedLM(config).save_pretrained(folder)
    return str(folder)


@pytest.fixture
def host(monkeypatch):
    monkeypatch.setattr(server, "FIRST_PAUSE", 0.001)
    with scripted_host() as host:
        yield host
