import csv
import json
from html import escape

import pytest
from document_files import paragraph, write_docx
from indictment_texts import FACTS, indictment

import lexsmith
from lexsmith import InputError, UnreadFilesError

FRAUD = indictment("核被告所為，係犯刑法第30條、第339條之4之罪嫌。").replace("因竊盜", "因詐欺")


def write(path, text, encoding="utf-8"):
    path.parent.mkdir(exist_ok=True)
    path.write_text(text, encoding=encoding)
    return path


def test_the_public_indictments(shared_data):
    folder = shared_data / "indictments"
    expected = list(map(json.loads, (folder / "expected.jsonl").read_text(encoding="utf-8").splitlines()))
    records = lexsmith.extract([folder / row["file"] for row in expected])
    assert [{key: {**record, **record["meta"]}[key] for key in expected[0]} for record in records] == expected
    example = json.loads((folder / "twljp_record_example.json").read_text(encoding="utf-8"))
    for record in records:
        assert record["fact"].startswith("一、") and record["fact"].endswith("偵辦。")
        assert "所犯法條" not in record["fact"] and "核被告" not in record["fact"]
        assert (record.keys(), record["meta"].keys()) == (example.keys(), example["meta"].keys())


def test_a_record_per_line(run, tmp_path):
    status, out, _ = run("extract", write(tmp_path / "a.txt", FRAUD))
    assert status == 0
    assert json.loads(out) == {
        "fact": FACTS.replace("\n", ""),
        "file": "a.txt",
        "meta": {
            "relevant_articles": [["刑法", "第339條之4"]],
            "#_relevant_articles": 1,
            "relevant_articles_org": ["刑法第339條之4"],
            "accusation": "詐欺",
            "criminals": ["甲○○"],
            "#_criminals": 1,
            "term_of_imprisonment": {"death_penalty": None, "imprisonment": None, "life_imprisonment": None},
        },
    }
    _, out, _ = run("extract", tmp_path / "a.txt", "--general-articles")
    assert json.loads(out)["meta"]["relevant_articles_org"] == ["刑法第30條", "刑法第339條之4"]


def test_every_format_gives_the_same_record(tmp_path):
    lines = FRAUD.splitlines()
    write(tmp_path / "plain.txt", FRAUD)
    write(tmp_path / "big5.txt", FRAUD, "cp950")
    write(tmp_path / "unicode.txt", FRAUD, "utf-16")
    write(tmp_path / "page.html", "".join(f"<p>{escape(line)}</p>" for line in lines))
    write(tmp_path / "notes.md", "\n\n".join(line.strip() for line in lines))
    write_docx(tmp_path / "word.docx", "".join(map(paragraph, lines)))
    records = [{**record, "file": None} for record in lexsmith.extract(tmp_path)]
    assert records == [records[0]] * 6


def test_a_document_that_cannot_be_parsed_is_named_and_the_rest_are_written(run, tmp_path):
    files = [write(tmp_path / name, text) for name, text in [("a.txt", "A lease."), ("b.txt", FRAUD)]]
    status, _, err = run("extract", *files, tmp_path / "c.txt", "--out", tmp_path / "cases.jsonl")
    assert status == 2
    assert "a.txt: no opening sentence" in err and "c.txt: no such file" in err
    assert json.loads((tmp_path / "cases.jsonl").read_text(encoding="utf-8"))["file"] == "b.txt"
    with pytest.raises(UnreadFilesError) as failed:
        lexsmith.extract(files)
    assert [record["file"] for record in failed.value.result] == ["b.txt"]


def test_several_indictments_in_one_file(tmp_path):
    path = write(tmp_path / "all.txt", indictment() + indictment(parties="") + FRAUD)
    with pytest.raises(UnreadFilesError, match="indictment 2: no defendant") as failed:
        lexsmith.extract(path)
    assert [record["meta"]["accusation"] for record in failed.value.result] == ["竊盜", "詐欺"]


def test_files_of_the_same_name_are_told_apart(tmp_path):
    files = [write(tmp_path / year / "1.txt", FRAUD) for year in ("109", "110")]
    assert [record["file"] for record in lexsmith.extract(tmp_path)] == list(map(str, files))


def test_a_table_is_flat(tmp_path):
    text = indictment("核被告所為，係犯刑法第216條、第210條之罪嫌。", parties="被告　甲○○\n乙○○")
    lexsmith.extract(write(tmp_path / "a.txt", text), tmp_path / "cases.csv")
    with (tmp_path / "cases.csv").open(encoding="utf-8-sig") as file:
        (row,) = csv.DictReader(file)
    assert (row["criminals"], row["relevant_articles"]) == ("甲○○; 乙○○", "刑法第216條; 刑法第210條")


def test_an_earlier_output_is_kept(tmp_path):
    out = write(tmp_path / "cases.jsonl", "earlier")
    with pytest.raises(InputError, match="already exists"):
        lexsmith.extract(write(tmp_path / "a.txt", FRAUD), out)
    with pytest.raises(UnreadFilesError):
        lexsmith.extract(write(tmp_path / "b.txt", "A lease."), out, overwrite=True)
    assert out.read_text(encoding="utf-8") == "earlier"
