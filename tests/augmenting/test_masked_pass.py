import pytest
import torch
import transformers

from lexsmith.augmenting.masked_model import logits_at


@pytest.mark.parametrize("kind", ["bert", "distilbert", "roberta", "xlm-roberta", "albert"])
def test_the_logits_are_those_of_a_whole_pass(kind):
    torch.manual_seed(0)
    sizes = {"hidden_size": 16, "num_attention_heads": 2, "num_hidden_layers": 2, "intermediate_size": 24}
    config = transformers.AutoConfig.for_model(kind, vocab_size=50, initializer_range=0.5, **sizes)
    network = transformers.AutoModelForMaskedLM.from_config(config).eval()
    ids = torch.randint(3, 50, (3, 9))
    attended = torch.arange(9) < torch.tensor([9, 6, 4])[:, None]
    masks = attended & (torch.rand(3, 9) < 0.4)

    found = logits_at(masks, network, ids, attended)

    whole = network(input_ids=ids, attention_mask=attended.long()).logits
    torch.testing.assert_close(found, whole[masks], atol=1e-4, rtol=1e-4)
