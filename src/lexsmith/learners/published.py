"""An encoder's published files, from a folder or the model hub, read without torch."""

import json
import re
import unicodedata
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from http import HTTPStatus
from pathlib import Path
from typing import Any

import onnx
from tokenizers import Tokenizer
from tokenizers.models import Unigram

from lexsmith.core.errors import InputError, first_line, require_train_extra
from lexsmith.core.hub import must_use_cache
from lexsmith.core.predictions import Floats
from lexsmith.core.progress import log
from lexsmith.learners.vocabulary import window_sizes
from lexsmith.runtime.tokenising import Tokenising
from lexsmith.runtime.tokens import Reader, Windowing

FAMILIES = ("bert", "camembert", "distilbert", "mpnet", "roberta", "xlm-roberta")

_WEIGHTS = ("model.safetensors", "onnx/model.onnx", "model.onnx")
_WORD_TABLE = "embeddings.word_embeddings.weight"
# Every family's tensors get the names of BERT's.
_RENAMED = (
    (r"^(bert|distilbert|mpnet|roberta)\.", ""),
    (r"\.gamma$", ".weight"),
    (r"\.beta$", ".bias"),
    (r"^transformer\.", "encoder."),
    (r"\.(attn\.q|q_lin)\.", ".self.query."),
    (r"\.(attn\.k|k_lin)\.", ".self.key."),
    (r"\.(attn\.v|v_lin)\.", ".self.value."),
    (r"\.(attn\.o|out_lin)\.", ".output.dense."),
    (r"\.(attention\.LayerNorm|sa_layer_norm)\.", ".attention.output.LayerNorm."),
    (r"\.ffn\.lin1\.", ".intermediate.dense."),
    (r"\.ffn\.lin2\.", ".output.dense."),
    (r"\.output_layer_norm\.", ".output.LayerNorm."),
)
_DISTILBERT = {"n_layers": "num_hidden_layers", "n_heads": "num_attention_heads", "activation": "hidden_act"}


class UnavailableEncoderError(InputError):
    """Neither on this machine nor to be had from the hub."""


@dataclass(frozen=True)
class Published:
    name: str
    config: dict[str, Any]
    tokenizer: Tokenizer
    tensors: dict[str, Floats]

    def __getitem__(self, key: str) -> Floats:
        if key not in self.tensors:
            raise InputError(
                f"The checkpoint of {self.name} lacks the encoder's tensor {key}. "
                "Download or copy it again, or choose another encoder."
            )
        return self.tensors[key].astype("float32", copy=False)

    def for_scripts_of(self, texts: Sequence[str]) -> "Published":
        """Most of a multilingual vocabulary is in other scripts, which it can then only spell out.

        Text in Latin script, or in one of theirs, is read as before.
        """
        if not isinstance(self.tokenizer.model, Unigram):
            return self
        spec = json.loads(self.tokenizer.to_str())
        pieces, added = spec["model"]["vocab"], spec["added_tokens"]
        own = {"LATIN", *map(_script, set(unicodedata.normalize("NFKC", "".join(texts))))}
        letters = {letter for piece, _ in pieces for letter in piece if letter.isalpha()}
        foreign = {letter for letter in letters if _script(letter) not in own}
        # Other parts of the tokenizer know these by number.
        last_fixed = max([spec["model"]["unk_id"] or 0, *self.tokenizer.encode("").ids])
        kept = [
            number
            for number, (piece, _) in enumerate(pieces)
            if number <= last_fixed or len(piece) == 1 or foreign.isdisjoint(piece)
        ]
        spec["model"]["vocab"] = [pieces[number] for number in kept]
        kept += sorted(token["id"] for token in added if token["id"] >= len(pieces))
        spec["added_tokens"] = [
            token | {"id": kept.index(token["id"])} for token in added if token["id"] in kept
        ]
        tensors = self.tensors | {_WORD_TABLE: self[_WORD_TABLE][kept]}
        return replace(self, tokenizer=Tokenizer.from_str(json.dumps(spec)), tensors=tensors)


def _script(letter: str) -> str:
    return unicodedata.name(letter, "").partition(" ")[0]


def published(name: str) -> Published:
    with loading(name):
        if not (config_file := _fetched(name, ["config.json"])):
            raise FileNotFoundError("no config.json was found")
        config = {
            _DISTILBERT.get(key, key): value for key, value in json.loads(config_file.read_bytes()).items()
        }
        is_usual = config.get("position_embedding_type", "absolute") == "absolute"
        if config.get("model_type") not in FAMILIES or config.get("hidden_act") != "gelu" or not is_usual:
            raise InputError(
                f"{name} is not a standard {', '.join(FAMILIES[:-1])} or {FAMILIES[-1]} encoder, which "
                f"--encoder needs. To tune an encoder of another kind, pass --model hf:{name}."
            )
        vocabulary, weights = _fetched(name, ["tokenizer.json"]), _fetched(name, _WEIGHTS)
        if vocabulary and weights:
            tokenizer, tensors = Tokenizer.from_file(str(vocabulary)), _tensors(weights)
        else:
            require_train_extra(f"Without tokenizer.json and ONNX or safetensors weights, {name}")
            from lexsmith.learners.encoders import converted

            tokenizer, tensors = converted(name)
    return Published(name, config, tokenizer, {_renamed(key): value for key, value in tensors.items()})


@contextmanager
def loading(name: str) -> Iterator[None]:
    try:
        yield
    except InputError:
        raise
    except Exception as error:  # The hub, tokenizers, protobuf and safetensors share no narrower class.
        raise UnavailableEncoderError(
            f"Could not load the encoder {name} from a folder or the model hub ({first_line(error)}). "
            "Check the name and the connection, or train offline with --model linear."
        ) from error


def framed_reader(
    tokenizer: Tokenizer, positions: int, texts: Sequence[str], max_length: int | None, script: str | None
) -> Reader:
    """Its windows fit in `positions`, with the special tokens that the tokenizer puts around a text."""
    tokenizer.no_padding()
    tokenizer.no_truncation()
    probe = tokenizer.encode("a")
    inside = [position for position, sequence in enumerate(probe.sequence_ids) if sequence is not None]
    before, after = tuple(probe.ids[: inside[0]]), tuple(probe.ids[inside[-1] + 1 :])
    room = positions - len(before) - len(after)
    limit, window = window_sizes(Tokenising(tokenizer), texts, min(room, max_length or room))
    return Reader(tokenizer, Windowing(limit, window, before, after, script=script))


def _fetched(name: str, files: Sequence[str]) -> Path | None:
    """The first of them that there is. Once it is in the cache, the hub is not asked again."""
    if Path(name).is_dir():
        return next((path for file in files if (path := Path(name, file)).is_file()), None)
    from huggingface_hub import hf_hub_download, try_to_load_from_cache
    from huggingface_hub.errors import EntryNotFoundError

    for file in files:
        if isinstance(cached := try_to_load_from_cache(name, file), str):
            return Path(cached)
    if must_use_cache(name):
        raise ConnectionError("it has not been downloaded, and the hub cannot be reached")
    if files is _WEIGHTS:
        log.info("Downloading the encoder %s, once", name)
    for file in files:
        try:
            return Path(hf_hub_download(name, file))
        except EntryNotFoundError as error:
            # A mirror's 404 lacks the hub's error code, so the client wraps it like a failed connection.
            responses = (getattr(each, "response", None) for each in (error, error.__cause__))
            if all(getattr(each, "status_code", None) != HTTPStatus.NOT_FOUND for each in responses):
                raise
    return None


def _tensors(file: Path) -> dict[str, Floats]:
    if file.suffix == ".safetensors":
        from safetensors.numpy import load_file

        return load_file(file)
    graph = onnx.load(file).graph
    tensors = {tensor.name: onnx.numpy_helper.to_array(tensor) for tensor in graph.initializer}
    # The exporter leaves a layer's matrix nameless and transposed. The bias added to its product names it.
    matrix_of = {node.output[0]: node.input[1] for node in graph.node if node.op_type == "MatMul"}
    for node in (node for node in graph.node if node.op_type == "Add"):
        for bias, product in (node.input, node.input[::-1]):
            if bias.endswith(".bias") and matrix_of.get(product) in tensors:
                tensors[bias.removesuffix("bias") + "weight"] = tensors[matrix_of[product]].T
    return tensors


def _renamed(key: str) -> str:
    for old, new in _RENAMED:
        key = re.sub(old, new, key)
    return key
