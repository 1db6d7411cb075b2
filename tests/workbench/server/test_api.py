import io
import json
import zipfile
from pathlib import Path

import pytest
from document_files import paragraph, write_docx
from running_workbench import answer

import lexsmith
from lexsmith.workbench.server.shapes import Checked, Compared, ContractFindings, OpinionFindings, Summarised

CONTRACT = Path(__file__).parents[3] / "examples" / "services_agreement.md"
OPINION = "We therefore overrule Alder v. Birch, 100 U.S. 1 (1880). The judgment is reversed."


def as_sent(result, path):
    return json.loads(json.dumps(result.to_json()).replace(json.dumps(str(path)), json.dumps(path.name)))


def test_predict_answers_as_the_library_does(client):
    texts = ["Customer may change the fees at any time.", "", "合同 <b>"]
    found = answer(client.post("/api/v1/predict", json={"texts": texts}))
    assert found == {"predictions": lexsmith.predict("contracts", texts=texts)}


def test_review_answers_as_the_library_does_and_keeps_nothing(server, client):
    before = answer(client.get("/app/documents"))
    options = {"name": CONTRACT.name, "party": "Vendor", "all": True}
    found = answer(client.post("/api/v1/review", params=options, content=CONTRACT.read_bytes()))
    assert found == as_sent(lexsmith.review(CONTRACT, party="Vendor", all_sentences=True), CONTRACT)
    assert ContractFindings.model_validate(found).model_dump(mode="json") == found
    assert answer(client.get("/app/documents")) == before
    assert list((server.workspace / "scratch").iterdir()) == []


def test_summary_and_playbook_are_parts_of_the_librarys_review(server, client):
    review = lexsmith.review(CONTRACT, party="Vendor", playbook="supplier")
    (whole,) = as_sent(review, CONTRACT)["documents"]
    whole |= {"failures": [], "passed": review.passed}
    answer(client.post("/app/playbooks", json={"name": "For the API", "copy_of": "supplier"}))
    asked = {"name": CONTRACT.name, "party": "Vendor", "playbook": "for the api"}
    for path, shape in {"summary": Summarised, "playbook": Checked}.items():
        found = answer(client.post(f"/api/v1/{path}", params=asked, content=CONTRACT.read_bytes()))
        expected = whole | {"playbook": "For the API"}
        assert found == {name: expected[name] for name in shape.model_fields}
        assert shape.model_validate(found).model_dump(mode="json") == found
    with server.new_client(headers={}) as guest:
        assert [each["id"] for each in answer(guest.get("/api/v1/playbooks"))] == [
            "customer",
            "supplier",
            "nda",
        ]
        assert (
            guest.post("/api/v1/playbook", params=asked, content="The Vendor shall pay.").status_code == 401
        )


def test_a_redline_comes_back_and_can_be_compared(server, client, tmp_path):
    terms = [
        "This Agreement is between Alder Ltd (“Vendor”) and Birch Inc. (“Customer”).",
        "Customer shall pay each invoice within ninety (90) days.",
    ]
    original = write_docx(tmp_path / "deal.docx", "".join(map(paragraph, terms))).read_bytes()
    refused = client.post("/api/v1/redline?name=deal.docx", content=original)
    assert "Name yours as party" in refused.json()["error"]
    redline = client.post("/api/v1/redline?name=deal.docx&playbook=supplier", content=original)
    assert redline.headers["content-type"].endswith("wordprocessingml.document")
    assert b"<w:delText" in zipfile.ZipFile(io.BytesIO(redline.content)).read("word/document.xml")

    files = {"old": ("deal.docx", original), "new": ("back.docx", redline.content)}
    found = answer(client.post("/api/v1/compare?party=Vendor", files=files))
    assert (found["old"], found["new"], found["party"]) == ("deal.docx", "back.docx", "Vendor")
    assert [each["tracked"] for each in found["changes"] if each["old"] == terms[1]] == [True]
    assert Compared.model_validate(found).model_dump(mode="json") == found
    assert list((server.workspace / "scratch").iterdir()) == []


def test_overrulings_answers_as_the_library_does(client, tmp_path):
    (path := tmp_path / "opinion.txt").write_text(OPINION)
    found = answer(client.post("/api/v1/overrulings", params={"name": path.name}, content=OPINION))
    assert found == as_sent(lexsmith.overrulings(path), path)
    assert OpinionFindings.model_validate(found).model_dump(mode="json") == found


@pytest.mark.parametrize(
    ("path", "request_", "status", "message"),
    [
        ("predict", {"json": {"text": "a"}}, 422, "body.texts: Field required"),
        ("predict", {"content": '{"texts": []}'}, 422, "Content-Type: application/json"),
        ("predict", {"json": {"model": "contract", "texts": ["a"]}}, 404, "The models are contracts"),
        ("review?name=a.pdf", {"content": "no PDF"}, 400, "a.pdf: "),
        ("review?name=a.exe", {"content": "text"}, 400, "a.exe: .exe files are not read"),
        ("review?name=a.txt", {}, 400, "a.txt: the file is empty"),
        ("review", {"files": {"file": ("a.txt", "The Vendor shall pay.")}}, 400, "not as a form"),
        ("review?party=Nobody", {"content": CONTRACT.read_bytes()}, 400, 'no party is called "Nobody"'),
        ("review", {"content": "本合同自签订之日起生效。" * 30}, 400, "does not read as English"),
        ("playbook", {"content": "The Vendor shall pay."}, 422, "query.playbook: Field required"),
        ("playbook?playbook=../x.toml", {"content": "The Vendor shall pay."}, 404, "There is no playbook"),
        ("redline?name=a.txt", {"content": "The Vendor shall pay."}, 400, "goes into a Word file"),
        ("compare", {"files": {"old": ("a.txt", "A.")}}, 422, "body.new: Field required"),
        ("compare", {"files": {"old": ("a.txt", "A."), "new": ("b.pdf", "no PDF")}}, 400, "b.pdf: "),
        ("overrulings?model=contracts", {"content": OPINION}, 400, "cannot find overrulings"),
    ],
)
def test_bad_requests_get_one_clear_line(server, client, path, request_, status, message):
    response = client.post(f"/api/v1/{path}", **request_)
    assert response.status_code == status
    assert message in response.json()["error"]
    assert str(server.workspace) not in response.text


def test_the_description_lists_the_public_requests_only(client):
    paths = answer(client.get("/openapi.json"))["paths"]
    names = "models playbooks predict review summary playbook redline compare overrulings"
    assert set(paths) == {f"/api/v1/{name}" for name in names.split()}
