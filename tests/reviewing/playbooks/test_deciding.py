"""Playbooks, points and redlines as a user meets them."""

import json
import random
import re
import zipfile
from pathlib import Path

import docx
import pytest
from scripted_server import reply, scripted_host
from word_markup import with_ours_rejected

import lexsmith
from lexsmith.documents.read import read_document
from lexsmith.documents.tracked_changes import read_before_changes

EXAMPLES = Path(__file__).parents[3] / "examples"
AGREEMENT = EXAMPLES / "services_agreement.md"
NDA = """Mutual Non-Disclosure Agreement

This Agreement is between Acme Ltd ("Acme") and Bolt Inc. ("Bolt").

1. The Receiving Party shall use the Confidential Information solely for the purpose of the project.

2. The Receiving Party shall not reverse engineer, decompile or disassemble any Confidential Information.

3. Nothing in this Agreement grants any license or right in the Confidential Information.
"""
SECRET = "walk away above this"


def write_agreement(path, rng=None):
    """With `rng`, its runs are cut and formatted at random, and its numbers may be Word's own."""
    file, automatic = docx.Document(), rng and rng.random() < 0.5
    for line in filter(None, AGREEMENT.read_text(encoding="utf-8").splitlines()):
        if line.startswith("#"):
            file.add_heading(line.lstrip("# "))
            continue
        text = re.sub(r"^\d\.\d ", "", line) if automatic else line
        paragraph = file.add_paragraph(style="List Number" if text != line else None)
        cuts = sorted(rng.sample(range(len(text)), 4)) if rng else []
        for start, end in zip([0, *cuts], [*cuts, None], strict=True):
            paragraph.add_run(text[start:end]).italic = bool(rng) and rng.random() < 0.3
    file.save(path)
    return path


def test_strict_fails_only_on_a_broken_or_missing_rule(run, tmp_path):
    rules = tmp_path / "rules.toml"
    for limit, status in (("45 days", 0), ("20 days", 1)):
        rules.write_text(f'[[rule]]\nvalue = "payment_period"\nat_most = "{limit}"')
        code, printed, _ = run("review", AGREEMENT, "--playbook", rules, "--strict", "--json")
        (check,) = json.loads(printed)["documents"][0]["checks"]
        assert (code, check["status"]) == (status, ["met", "broken"][status])
    assert "twenty (20) days" in check["proposal"]
    assert run("review", AGREEMENT, "--playbook", rules)[0] == 0
    assert run("review", AGREEMENT, "--strict")[0] == 2
    assert 'Did you mean "customer"' in run("review", AGREEMENT, "--playbook", "costumer")[2]


def test_points_are_few_one_to_a_clause_and_never_in_our_favour(tmp_path):
    harsh = "Customer may terminate order {} at any time, for any reason and without notice or liability."
    more = "\n\n".join(f"7.{n} {harsh.format(n)} {harsh.format(n + 50)}" for n in range(4, 20))
    (tmp_path / "deal.md").write_text(f"{AGREEMENT.read_text(encoding='utf-8')}\n{more}", encoding="utf-8")
    (ours,) = lexsmith.review(tmp_path / "deal.md", playbook=EXAMPLES / "playbook.toml").contracts
    clauses = [point.sentence.clause for point in ours.points if point.sentence]
    assert (ours.party.name, len(ours.points), len(clauses)) == ("Vendor", 10, len(set(clauses)))
    assert ours.points[0].rule
    (theirs,) = lexsmith.review(tmp_path / "deal.md", party="Customer").contracts
    assert not any("terminate" in point.sentence.text for point in theirs.points)


@pytest.mark.parametrize(("heading", "status"), [("Insurance", "unclear"), ("Visits", "missing")])
def test_a_clause_is_not_missing_if_a_heading_names_it(tmp_path, heading, status):
    (tmp_path / "rules.toml").write_text('[[rule]]\nrequire = "insurance"')
    text = f"{AGREEMENT.read_text(encoding='utf-8')}\n## 9. {heading}\n\n9.1 The brochure describes this.\n"
    (tmp_path / "deal.md").write_text(text, encoding="utf-8")
    (review,) = lexsmith.review(tmp_path / "deal.md", playbook=tmp_path / "rules.toml").contracts
    assert [check.status for check in review.checks] == [status]


def test_an_nda_gets_its_playbook_by_itself(tmp_path):
    (tmp_path / "nda.txt").write_text(NDA)
    checks = {
        each["id"]: each for each in lexsmith.review(tmp_path / "nda.txt").to_json()["documents"][0]["checks"]
    }
    assert len(checks) == 17
    assert [checks[f"nda-{n}"]["answer"] for n in (4, 11, 15, 18, 8)] == ["yes"] * 3 + ["silent"] * 2
    assert "reverse engineer" in checks["nda-11"]["evidence"][0]["text"]
    assert checks["nda-8"]["status"] == "missing"
    assert (
        "Receiving Party is required by law to disclose any Confidential Information"
        in checks["nda-8"]["proposal"]
    )
    assert not lexsmith.review(AGREEMENT).contracts[0].checks


@pytest.fixture
def rules(tmp_path):
    (tmp_path / "rules.toml").write_text(
        f'[[rule]]\ntitle = "{SECRET}"\nwhy = "{SECRET}"\nvalue = "payment_period"\n'
        'at_most = "21 days"\npropose = "14 days"\n'
        f'[[rule]]\ntitle = "{SECRET}"\nrequire = "insurance"\n[[rule]]\nrequire = "audit_rights"\n'
    )
    return tmp_path / "rules.toml"


def test_a_redline_holds_our_wording_and_nothing_internal(tmp_path, rules):
    source, out = write_agreement(tmp_path / "deal.docx"), tmp_path / "redline.docx"
    lexsmith.review(source, party="Vendor", playbook=rules, redline=True, out=out)
    text = read_document(out).text
    assert "within fourteen (14) days of receiving it" in text
    assert re.search(r"London\.\s+7\.4 Customer shall maintain insurance.*\s+7\.5 Once a year", text)
    with zipfile.ZipFile(out) as archive:
        assert b"Can we change the time to pay to 14 days?" in archive.read("word/comments.xml")
        everything = b"".join(map(archive.read, archive.namelist())).decode(errors="ignore")
    assert not re.search(f"(?i){SECRET}|unfair|playbook|21 days|burden", everything)


@pytest.mark.parametrize("seed", range(5))
def test_rejecting_a_redline_restores_the_original(tmp_path, rules, seed):
    source, out = write_agreement(tmp_path / "deal.docx", random.Random(seed)), tmp_path / "redline.docx"
    lexsmith.review(source, party="Vendor", playbook=rules, redline=True, out=out)
    assert "fourteen (14) days" in read_document(out).text
    assert read_before_changes(out).text == read_document(source).text
    assert with_ours_rejected(out) == with_ours_rejected(source)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ([], "--party"),
        (["--party", "Vendor", "--internal"], "--internal"),
        (["--out", "x.html"], "FILE.docx"),
    ],
)
def test_a_redline_is_refused_without_a_side_or_a_word_file(run, tmp_path, options, message):
    source, out = write_agreement(tmp_path / "deal.docx"), tmp_path / "redline.docx"
    status, _, errors = run("review", source, "--redline", "--out", out, *options)
    assert (status, message in errors, out.exists()) == (2, True, False)


@pytest.mark.parametrize(
    ("cited", "draft", "status", "is_used"),
    [
        (None, lambda old: old.replace("London", "Leeds"), "broken", True),
        (None, lambda old: f"{old} See https://example.com.", "broken", False),
        (None, lambda old: "Sure, here is an edit.", "broken", False),
        ([9999], str, "unclear", False),
        ([], str, "unclear", False),
    ],
)
def test_a_language_model_answers_from_the_contracts_sentences(tmp_path, cited, draft, status, is_used):
    def script(request):
        prompt = request["prompt"]
        assert SECRET not in prompt
        if sentence := re.search(r'^Sentence: (".*")', prompt, re.M):
            return reply(json.dumps({"text": draft(json.loads(sentence[1]))}))
        numbers = [int(each) for each in re.findall(r'^(\d+) ".*courts of London', prompt, re.M)]
        answer = {"statement": 1, "answer": "no", "sentences": numbers if cited is None else cited}
        return reply(json.dumps({"flags": [], "answers": [answer]}))

    (tmp_path / "rules.toml").write_text(f'[[rule]]\nstatement = "Disputes go to Leeds."\nwhy = "{SECRET}"')
    with scripted_host() as host:
        host.script = script
        review = lexsmith.review(
            AGREEMENT,
            party="Vendor",
            playbook=tmp_path / "rules.toml",
            model="openai:large",
            base_url=host.url,
        )
    (check,) = review.contracts[0].checks
    assert (check.status, bool(check.proposal)) == (status, is_used)
    assert [each.clause for each in check.evidence] == ["7.3"] * (status == "broken")
