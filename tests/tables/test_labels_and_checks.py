from collections import Counter

import pytest
import toy_data
from hypothesis import given
from hypothesis import strategies as st

import lexsmith
from lexsmith import InputError
from lexsmith.core.files import Source
from lexsmith.core.task import Example, Head, Task
from lexsmith.tables.checks import check_dev_data, check_training_data
from lexsmith.tables.labels import HeadSettings, infer_head, read_cells
from lexsmith.tables.splits import assign_folds
from lexsmith.tables.table import Table
from lexsmith.tables.tables import read_table
from lexsmith.tables.task_file import read_task_file


def head_of(values, **settings):
    return infer_head(Table("t.csv", {"label": values}, []), "label", HeadSettings(**settings))


@pytest.mark.parametrize(
    ("values", "labels", "positive"),
    [
        (["Yes", "yes ", "YES", "Yes", "No"], ("No", "Yes"), "Yes"),
        (["0", "1", "1", "1.0"], ("0", "1"), "1"),
        ([0, 1.0, None], ("0", "1"), "1"),
        (["None", "NA", "NA", ""], ("NA", "None"), "NA"),
        (["other", "overruling", "overruling"], ("other", "overruling"), "overruling"),
        (["C#", "tier #1", "tier", "Art#2", "Art"], ("Art", "Art#2", "C#", "tier", "tier #1"), None),
        (["[Reserved]", "(none)", "fees"], ("(none)", "[Reserved]", "fees"), None),
        (['{"choices": ["a"]}', "b", "c"], ("a", "b", "c"), None),
        (["fraud, aggravated", "fraud", "theft"], ("fraud", "fraud, aggravated", "theft"), None),
    ],
)
def test_single_labels(values, labels, positive):
    head = head_of(values)
    assert (head.labels, head.positive, head.multi_label) == (labels, positive, False)


@pytest.mark.parametrize(
    "both",
    [
        "a;b",
        "a | b",
        "a, B",
        "a#b",
        "a\nb",
        "[a, b]",
        "{a,b}",
        "['a' 'b']",
        "('a', 'b')",
        '{"choices": ["a", "b"]}',
        "{'choices': ['a', 'b']}",
        {"choices": ["a", "b"]},
        '["a", "b"]',
        "['a', 'b']",
        ["a", "b"],
    ],
)
def test_lists_of_labels(both):
    values = ["a", "b", "b", both, "", "?", None]
    assert head_of(values).multi_label
    assert read_cells(values, True) == [("a",), ("b",), ("b",), ("a", "b"), (), None, None]


@pytest.mark.parametrize(
    ("values", "labels"),
    [
        (["fees", "exit", "fees#law"], ("exit", "fees", "law")),
        (["fees, costs", "law", "fees, costs#law"], ("fees, costs", "law")),
        (["[ 3 12]", "[7]"], ("12", "3", "7")),
        (["264", "266", "264#266"], ("264", "266")),
        (["tier #1", "law", "tier #1; law"], ("law", "tier #1")),
        (["[fees, law]", "[exit]"], ("exit", "fees", "law")),
    ],
)
def test_the_separator_is_the_one_that_the_column_uses(values, labels):
    head = head_of(values)
    assert (head.labels, head.multi_label) == (labels, True)
    # A test file may hold nothing but the longest list.
    assert len(read_cells([max(values, key=len)], True, labels)[0]) == 2


@pytest.mark.parametrize("cell", ['{"fees": true}', [[0, 4, "fees"]], '[{"start": 0, "labels": ["fees"]}]'])
def test_spans_and_other_records_are_not_taken_for_labels(cell):
    with pytest.raises(InputError, match=r"row 3: .* is not a label"):
        infer_head(Table("t.csv", {"label": ["a", cell]}, [2, 3]), "label", HeadSettings())


def test_label_studio_tasks():
    def task(text, *answers):
        results = ({"from_name": "topic", "value": {"choices": answer}} for answer in answers)
        return {"data": {"text": text}, "annotations": [{"result": [result]} for result in results]}

    tasks = [task("p", ["a"]), task("q", ["b"], ["a", "b"], ["b", "a"]), task("r", ["a"], ["b"]), task("s")]
    table = read_table(tasks)
    assert table.strings("Text") == list("pqrs") and infer_head(table, "topic", HeadSettings()).multi_label
    assert read_cells(table.values("topic"), True) == [("a",), ("a", "b"), None, None]


def test_a_class_that_looks_like_two_labels_is_pointed_out():
    checked = check_training_data(*examples(("a", "fair/unfair"), ("b", "fair/unfair")), "c.csv", 2)
    assert any('"fair/unfair" is trained as a class of its own' in note for note in checked.notes)


def test_one_class_is_refused():
    with pytest.raises(InputError, match="at least two classes"):
        head_of(["Yes", "yes"])


def test_task_file(tmp_path):
    (tmp_path / "task.toml").write_text('[heads.label]\npositive = "B"\ndescriptions = {a = "first"}\n')
    settings = read_task_file(Source(tmp_path / "task.toml")).heads["label"]
    head = infer_head(Table("t.csv", {"label": ["a", "b"]}, []), "label", settings)
    assert (head.positive, head.descriptions) == ("b", {"a": "first"})
    (tmp_path / "task.toml").write_text("[heads.label]\npositiv = 1\n")
    with pytest.raises(InputError, match="positiv = 1"):
        read_task_file(Source(tmp_path / "task.toml"))


def examples(*extra):
    pairs = [(f"text {i}", ("fair", "unfair")[i % 2]) for i in range(24)] + list(extra)
    rows = [Example(text, {"label": (label,)}, row=i + 2) for i, (text, label) in enumerate(pairs)]
    return rows, Task((Head("label", tuple(sorted({label for _, label in pairs}))),))


def test_a_label_that_occurs_once_is_refused_with_a_suggestion():
    message = 'row 26: label "unfiar" occurs once. Did you mean "unfair"\\? Fix the row or pass --min-count 1'
    with pytest.raises(InputError, match=message):
        check_training_data(*examples(("new", "unfiar")), "c.csv", 2)


def test_repeats_conflicts_typos_and_empty_texts_are_reported():
    extra = [("TEXT  0.", "fair"), ("text 1", "fair"), ("a", "unfiar"), ("b", "unfiar"), (" ", "fair")]
    checked = check_training_data(*examples(*extra), "c.csv", 2)
    notes = "\n".join(checked.notes)
    assert "repeating an earlier text: rows 26, 27" in notes
    assert 'two labels, "unfair" and "fair": rows 3, 27. Neither is used' in notes
    assert '"unfiar" (rows 28, 29) may be a typo for "unfair"' in notes
    assert "no text: row 30" in notes
    assert {example.row for example in checked.examples} == {2, *range(4, 26), 28, 29}


def test_dev_rows_that_are_training_rows_are_left_out():
    train, task = examples()
    dev = [Example("Text 3", {"label": ("unfair",)}, row=2), Example("new", {"label": ("fair",)}, row=3)]
    checked = check_dev_data(dev, train, task, "dev.csv")
    assert checked.examples == dev[1:]
    assert "overlap with the training rows: row 2" in checked.notes[0]


@given(st.lists(st.tuples(st.integers(0, 2), st.integers(0, 9)), min_size=1, max_size=40), st.integers(0, 9))
def test_no_group_is_split(rows, seed):
    strata, groups = zip(*rows, strict=True)
    folds = assign_folds(strata, groups, 5, seed)
    assert len(set(zip(groups, folds, strict=True))) == len(set(groups))
    assert list(folds) == list(assign_folds(strata, groups, 5, seed))


@given(st.lists(st.integers(0, 3), min_size=5, max_size=60), st.integers(0, 9))
def test_each_class_is_spread_evenly(strata, seed):
    counts = Counter(zip(strata, assign_folds(strata, range(len(strata)), 5, seed), strict=True))
    for stratum in set(strata):
        sizes = [counts[stratum, fold] for fold in range(5)]
        assert max(sizes) - min(sizes) <= 1


@pytest.mark.parametrize(("group", "is_divided"), [(None, False), ("", True)])
def test_prepare_keeps_a_document_in_one_file_unless_told_not_to(tmp_path, group, is_divided):
    lexsmith.prepare(toy_data.rows(), out := tmp_path / "parts", group=group)
    documents = [name for file in out.iterdir() for name in set(read_table(file).strings("doc"))]
    assert (len(documents) > len(set(documents))) == is_divided


def test_prepare_never_replaces_a_folder_of_the_users_own_splits(tmp_path):
    (tmp_path / "train.csv").write_text("mine")
    with pytest.raises(InputError, match="holds other files"):
        lexsmith.prepare(toy_data.rows(), tmp_path, overwrite=True)
    assert (tmp_path / "train.csv").read_text() == "mine"


def test_prepare_masks_no_label_of_one_letter(tmp_path):
    rows = [{"text": f"Clause {n} is a renewal.", "label": ("A", "renewal")[n % 2]} for n in range(60)]
    lexsmith.prepare(rows, tmp_path / "parts", mask=True)
    texts = read_table(tmp_path / "parts" / "train.jsonl").strings("text")
    assert {text.partition(" is ")[2] for text in texts} == {"a ××."}
