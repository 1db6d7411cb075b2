"""The examples in the README and the docs run, the reference is current, and links lead somewhere."""

import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import docx
import pytest
import toy_data
from indictment_texts import indictment
from miniature_language_models import save_model
from scripted_server import reply, scripted_host

from lexsmith.augmenting import making
from lexsmith.training import architectures

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
# What an example names but does not make.
EARLIER = {"audit.md": "lexsmith mitigate hf:google/flan-t5-base --out tuned"}
SHORTER = {
    "lexsmith mitigate hf:": "lexsmith mitigate --steps 2 --dev-prompts 40 --checkpoints 1 hf:",
    "lexsmith audit hf:": "lexsmith audit --sample 100 hf:",
    "steps=300": "steps=2, dev_prompts=40, checkpoints=1",
    'out="audit.html"': 'out="audit.html", sample=100',
}


def examples(page):
    return re.findall(r"^```(sh|python)\n(.*?)^```", page.read_text(encoding="utf-8"), re.S | re.M)


@pytest.fixture(scope="module")
def language_model(tmp_path_factory):
    return f"hf:{save_model(tmp_path_factory.mktemp('llama'))}"


@pytest.fixture
def users_files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    shutil.copytree(ROOT / "examples", "examples")
    agreement = docx.Document()
    for line in Path("examples/services_agreement.md").read_text(encoding="utf-8").splitlines():
        agreement.add_paragraph(line.lstrip("# "))
    agreement.save("agreement.docx")
    agreement.add_paragraph("7.9 Vendor shall bear all costs.")
    agreement.save("returned.docx")
    for folder, file in (("contracts", "agreement.docx"), ("opinions", "examples/opinion.txt")):
        Path(folder).mkdir()
        shutil.copy(file, folder)
    rows = toy_data.rows()
    toy_data.write_csv(Path("sentences.csv"), [row | {"text": f"He says {row['text']}"} for row in rows])
    verdicts = {"other": "fair", "overruling": "clearly_unfair"}
    toy_data.write_csv(Path("verdicts.csv"), [row | {"label": verdicts[row["label"]]} for row in rows])
    Path("indictments").mkdir()
    for number in range(70):
        charge, article, act = (("竊盜", 320, "拿走"), ("詐欺", 339, "騙得"))[number % 2]
        text = indictment(f"核被告所為，係犯刑法第{article}條之罪嫌。", facts=f"一、甲○○{act}{number}元。")
        Path(f"indictments/{number}.txt").write_text(text.replace("竊盜", charge), encoding="utf-8")


@pytest.mark.parametrize("page", [page for page in PAGES if examples(page)], ids=lambda page: page.name)
def test_the_examples_run(page, users_files, run, monkeypatch, tiny_encoder, masked_model, language_model):
    for name in ("ENGLISH_ENCODER", "SMALL_ENCODER", "CHINESE_ENCODER"):
        monkeypatch.setattr(architectures, name, tiny_encoder)
    monkeypatch.setattr(making, "ENGLISH_MASKED_MODEL", masked_model)
    done = 0
    with scripted_host() as host:
        host.script = lambda _: reply("Yes")
        stand_ins = SHORTER | {"hf:google/flan-t5-base": language_model, "http://localhost:8080/v1": host.url}
        for language, code in [("sh", EARLIER.get(page.name, "")), *examples(page)]:
            for real, stand_in in stand_ins.items():
                code = code.replace(real, stand_in)
            if language == "python":
                exec(code, {})
                done += 1
                continue
            for line in code.splitlines():
                words = shlex.split(line, comments=True)
                # Installing and serving have tests of their own.
                if words[:1] != ["lexsmith"] or words[1] == "serve":
                    continue
                if "--ray" in words:
                    subprocess.run([sys.executable, "-m", *words], check=True, timeout=200)
                else:
                    status, _, errors = run(*words[1:])
                    assert status == 0, f"{line}\n{errors}"
                done += 1
    assert done


@pytest.mark.parametrize("page", [PAGES[0], ROOT / "docs" / "tutorials" / "review-a-contract.md"])
def test_the_docs_show_what_a_review_prints(run, page, monkeypatch):
    monkeypatch.setenv("COLUMNS", "100")
    shown = re.search(r"```text\n(.*?)```", page.read_text(encoding="utf-8"), re.S)[1]
    printed = run("review", ROOT / "examples" / "services_agreement.md", "--party", "Vendor")[1]
    assert all(" ".join(part.split()) in " ".join(printed.split()) for part in shown.split("…\n"))


def test_the_reference_is_current(monkeypatch):
    monkeypatch.syspath_prepend(ROOT)
    from scripts.write_reference import PAGE, reference

    assert PAGE.read_text(encoding="utf-8") == reference(), "Run python -m scripts.write_reference"


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(encoding="utf-8"), re.M)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    links = re.findall(r"\]\((?!https?:)([^)#\s]*)#?([^)\s]*)\)", page.read_text(encoding="utf-8"))
    targets = [(page.parent / file if file else page, anchor) for file, anchor in links]
    assert [
        each for each in targets if not each[0].exists() or (each[1] and each[1] not in anchors(each[0]))
    ] == []
