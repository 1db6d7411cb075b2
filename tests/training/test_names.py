"""A model folder gives away no name from the texts that it learnt from."""

import numpy as np
import onnx
import pytest
import toy_data
from tokenizers import Tokenizer

import lexsmith
from lexsmith.learners.encoders import EncoderClassifier, encoder_config, load_encoder
from lexsmith.runtime.names import Names, nameless_fingerprints
from lexsmith.runtime.tokens import ngram_keys

FILLER = [row["text"].capitalize() for row in toy_data.rows(40)]


def probabilities(model, text):
    return model.predict([text])["label"].probabilities.tolist()


def everything_in(folder):
    return b" ".join(path.read_bytes().lower() for path in folder.rglob("*") if path.is_file())


@pytest.mark.parametrize(
    ("text", "hidden", "kept"),
    [
        ("Zebulon Quartermaine shall pay.", "zebulon quartermaine", "shall pay"),
        ("Notice goes to Mr. Brown by post.", "brown", "notice mr post"),
        ("Signed by Dr O'Halloran and Ana María de la Peña.", "halloran ana maría", "signed by"),
        ("Ruairi J. McAllister-Okonkwo is the Tenant.", "ruairi mcallister okonkwo", "tenant"),
        ("Write to wanjiru.kamau@example.com today.", "wanjiru kamau", "write today"),
        ("Herr Grzybowski zahlt dem Vermieter die Miete.", "grzybowski", "zahlt vermieter miete"),
        ("被告人翟翀龘盗窃手机。", "翟 翀 龘", "被告人 盗窃 手机"),
        ("證人陳怡君於臺北市作證。", "陳 怡 君", "證人 作證"),
        ("被告人欧阳建国持有海洛因和黄金。", "欧 阳 建 国", "海洛因 黄金"),
    ],
)
def test_people_are_always_left_out(text, hidden, kept):
    left = Names([text, *FILLER]).without_people()[0].lower()
    assert [word for word in hidden.split() if word in left] == []
    assert [word for word in kept.split() if word not in left] == []


@pytest.mark.parametrize(
    ("text", "hidden"),
    [
        ("The lease to Okonkwo ends.", "okonkwo"),
        ("SIGNED: ZEBULON QUARTERMAINE", "quartermaine"),
        ("we follow quartermaine v. okonkwo.", "quartermaine"),
        ("The lease to Mark Brown ends.", "mark brown"),
        ("Pay into account 40071234.", "40071234"),
    ],
)
def test_what_may_be_a_name_is_doubted(text, hidden):
    assert hidden not in Names([text, *FILLER]).without_doubtful()[0].lower()


def test_german_keeps_its_nouns():
    texts = [
        "Der Mieter zahlt die Kaution vor dem Einzug.",
        "Die Kündigung durch Jürgen Pflüger bedarf der Schriftform.",
    ]
    left = " ".join(Names(texts).without_doubtful())
    assert "Kaution" in left and "Schriftform" in left and "Pflüger" not in left


@pytest.mark.parametrize(
    "options", [{"model": "linear"}, {"model": "cnn", "epochs": 2}], ids=["linear", "cnn"]
)
def test_a_name_can_be_neither_read_nor_confirmed(tmp_path, options):
    rows = toy_data.rows()
    # In every row of one label, which is where a model would most like to learn it.
    rows = [row | {"text": f"Zebulon Quartermaine says {row['text']}"} for row in rows[::2]] + rows[1::2]
    pool = [{"text": f"Wanjiru Okonkwo says {row['text']}"} for row in toy_data.unseen_rows()]
    data = toy_data.write_csv(tmp_path / "Quartermaine.csv", rows)
    lexsmith.train(data, tmp_path / "m", unlabeled=pool, rounds=1, **options)
    content = everything_in(tmp_path / "m")
    assert [stem for stem in (b"zebul", b"quart", b"wanji", b"okonk", b"tribu") if stem in content] == []
    assert b"site-packages" not in content
    for model in (saved := lexsmith.load(tmp_path / "m"), saved.baseline()):
        for used, unused in (("Zebul", "Xerxe"), ("Zebulon Quartermaine", "Xerxeon Plimpvodkane")):
            assert probabilities(model, f"{used} says") == probabilities(model, f"{unused} says")
    tried = [
        rows[0]["text"].replace("Zebulon Quartermaine", name)
        for name in ("Zebulon Quartermaine", "Ifeoma Adeyemi")
    ]
    assert saved.has_seen(tried)["train"].tolist() == [True, True]


def test_a_chinese_name_can_be_neither_read_nor_confirmed(tmp_path):
    acts = {"盗窃": ("翟翀龘", "窃取手机"), "诈骗": ("陈怡君", "骗取存款")}
    rows = [
        {"text": f"被告人{name}在第{day}日{act}。", "label": charge}
        for charge, (name, act) in acts.items()
        for day in range(10)
    ]
    lexsmith.train(rows, tmp_path / "m", model="linear")
    content, model = everything_in(tmp_path / "m"), lexsmith.load(tmp_path / "m")
    assert [character for character in "翟翀龘陈怡君" if character.encode() in content] == []
    answers = [probabilities(model, f"被告人{name}窃取手机") for name in ("翟翀龘", "陈怡君", "刘德明")]
    assert answers[0] == answers[1] == answers[2] != probabilities(model, "被告人刘德明骗取存款")
    assert len(set(nameless_fingerprints(f"被告人{name}窃取手机" for name in ("翟翀龘", "刘德明")))) == 1


def test_the_ngrams_beside_an_encoder_spell_no_name(tmp_path, tiny_encoder):
    """A public vocabulary has pieces for any name. Here the name is made of two of its words."""
    rows = [row | {"text": f"Mr Costs Costs says {row['text']}"} for row in toy_data.rows()]
    lexsmith.train(rows, tmp_path / "m", model="hybrid", encoder=tiny_encoder)
    (lookup,) = (n for n in onnx.load(tmp_path / "m/model.onnx").graph.node if n.op_type == "LabelEncoder")
    keys = next(set(each.ints) for each in lookup.attribute if each.name == "keys_int64s")
    tokenizer = Tokenizer.from_file(str(tmp_path / "m/tokenizer.json"))

    def pair(text):
        ids = np.array([tokenizer.encode(text, add_special_tokens=False).ids])
        return ngram_keys(ids, np.ones_like(ids)).max()

    assert pair("with costs") in keys and pair("costs costs") not in keys


def test_tuning_leaves_an_encoders_table_of_tokens_as_it_was(tiny_encoder):
    network = EncoderClassifier(load_encoder(tiny_encoder, encoder_config(tiny_encoder)), 2)
    frozen = [name for name, value in network.named_parameters() if not value.requires_grad]
    assert frozen == ["encoder.embeddings.word_embeddings.weight"]


@pytest.mark.parametrize("words", [("Delaware", "Ontario"), ("Muslim", "Hindu"), ("zorblax", "quiffle")])
def test_an_unusual_word_that_decides_the_label_is_learnt(tmp_path, words):
    rows = [{"text": f"as to {word} {text.lower()}", "label": word} for text in FILLER[:8] for word in words]
    lexsmith.train(rows, tmp_path / "m", model="linear")
    assert lexsmith.load(tmp_path / "m").predict([f"as to {w}" for w in words])["label"].decisions() == [
        *words
    ]


def test_texts_that_are_nothing_but_names_still_train(tmp_path):
    rows = [
        {"text": f"Zeb{letter} Quart{letter}", "label": "ab"[n % 2]} for n, letter in enumerate("qwxyzjkv")
    ]
    assert lexsmith.train(rows, tmp_path / "m", model="linear").rows == 8
