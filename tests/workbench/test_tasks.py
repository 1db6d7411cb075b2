import pytest
from hypothesis import given
from hypothesis import strategies as st
from running_workbench import numbered_rows

from lexsmith import InputError
from lexsmith.workbench import task_files
from lexsmith.workbench.database import ConflictError
from lexsmith.workbench.task_files import FileOptions
from lexsmith.workbench.uploads import Upload, without_options


@pytest.fixture
def task(workspace):
    return workspace.tasks.create("Task", ["Yes", "No"])


@pytest.fixture
def add(workspace, upload, task):
    return lambda name, content, to=task, **options: workspace.imports.add(
        to, upload(name, content), FileOptions(**options)
    )


def labels_of(workspace, task):
    sides = (workspace.rows.examples(task, set_aside) for set_aside in (False, True))
    return {(each.text, *each.labels["label"], side) for side, rows in enumerate(sides) for each in rows}


def test_a_table_is_read_as_people_save_it(workspace, task, add):
    add(
        "Rows.CSV",
        "My rows\n\nText;LABEL\nfirst row; yes \nsecond row;\n;No\nFirst  row!;YES\n".encode("utf-16"),
    )
    described = workspace.tasks.describe(task)
    assert (described["rows"], described["counts"]) == (2, [1, 0])


def test_a_document_gives_its_sentences_with_their_lead_ins(workspace, task, add):
    add(
        "terms.txt", "1. Duties\n\nSupplier shall not:\n\n(a) assign it; or\n\n(b) sell it.\n", sentences=True
    )
    texts = {row["text"] for row in workspace.queues.upcoming(task, "tab", [])}
    assert texts == {"Supplier shall not: assign it; or", "Supplier shall not: sell it."}


@pytest.mark.parametrize(
    ("content", "options", "message"),
    [
        (
            "text,label\ngood,Yes\nbad,Yess\n",
            {},
            'rows.csv, row 3: "Yess" is not among the labels. Did you mean "Yes"',
        ),
        ("sentence\ngood\n", {"text": "text"}, 'rows.csv: no column "text"'),
        ("text,label\none,a\ntwo,b\nthree,a;b\n", {"new_labels": True}, "holds lists of labels"),
        (
            "text,label\n" + "".join(f"row {n},l{n}\n" for n in range(40)),
            {"new_labels": True},
            "up to 30 labels",
        ),
        ("", {}, "rows.csv: the file is empty"),
    ],
)
def test_a_refused_file_adds_nothing(workspace, task, add, content, options, message):
    with pytest.raises(InputError, match=message):
        add("rows.csv", content, **options)
    described = workspace.tasks.describe(task)
    assert (described["rows"], described["labels"], workspace.imports.listed(task)) == (0, ["Yes", "No"], [])


def test_an_import_replaces_labels_only_if_asked(workspace, task, add):
    add("first.csv", "text,label\na row,Yes\n")
    assert "The task's are kept" in " ".join(add("second.csv", "text,label\na row,No\n"))
    assert workspace.tasks.describe(task)["counts"] == [1, 0]
    add("second.csv", "text,label\na row,No\n", replace=True)
    assert workspace.tasks.describe(task)["counts"] == [0, 1]


@pytest.mark.parametrize("extension", ["csv", "jsonl"])
def test_labels_survive_export_and_import_on_their_own_side(workspace, add, tmp_path, extension):
    texts = [
        "=SUM(A1) <b>bold</b>",
        '- "quoted", with\na line break',
        "合同 café",
        *numbered_rows(30).split("\n"),
    ]
    table = "".join('"{}",{}\n'.format(text.replace('"', '""'), "+-"[n % 2]) for n, text in enumerate(texts))
    first, copy = workspace.tasks.create("First", []), workspace.tasks.create("Copy", [])
    add("rows.csv", f"text,label\n{table}", to=first, new_labels=True)
    workspace.rows.export(first, out := tmp_path / f"labels.{extension}")
    add(out.name, out.read_bytes(), to=copy, new_labels=True)
    assert labels_of(workspace, copy) == labels_of(workspace, first)
    assert {text for text, *_ in labels_of(workspace, copy)} == set(texts)
    assert {side for *_, side in labels_of(workspace, copy)} == {0, 1}


def test_a_stale_tab_cannot_replace_or_clear_a_label(workspace, task, add):
    add("rows.txt", "one row")
    (row,) = workspace.queues.upcoming(task, "tab", [])
    stored = workspace.rows.label(task, row["id"], "Yes", False, row["revision"])
    for label, skipped in (("No", False), (None, True)):
        with pytest.raises(ConflictError):
            workspace.rows.label(task, row["id"], label, skipped, row["revision"])
    assert not workspace.rows.label(task, row["id"], "Yes", False, row["revision"])["changed"]
    assert workspace.rows.label(task, row["id"], None, False, stored["revision"])["label"] is None


def test_columns_are_guessed_shown_and_chosen(workspace, upload, task, add):
    content = "id,Clause,category,second opinion\n1,The first of the rows,yes,No\n2,The second row,YES,No\n"
    found = task_files.preview(upload("rows.csv", content), FileOptions())
    assert found["columns"] == {"text": "Clause", "label": "category", "document": ""}
    assert (found["rows"], found["cells"]["id"], found["label_count"]) == (2, ["1", "2"], 1)
    assert "No column was read as labels." in add("rows.csv", content, label="")
    assert 'The labels are from the column "category".' in add("rows.csv", content)
    assert workspace.tasks.describe(task)["counts"] == [2, 0]
    add("rows.csv", content, label="second opinion", replace=True)
    assert workspace.tasks.describe(task)["counts"] == [0, 2]


@given(st.text(max_size=300) | st.sampled_from(["../../x.txt", "C:\\x\\y.DOCX", "..", "a.txt\0.pdf", "/"]))
def test_a_file_name_never_becomes_a_path(tmp_path_factory, name):
    folder = tmp_path_factory.getbasetemp()
    upload = Upload.into(folder, name)
    assert (upload.path.parent, upload.path.stem) == (folder, "upload")
    assert upload.name.isprintable()
    assert not {"/", "\\"} & set(upload.name)


@pytest.mark.parametrize(
    ("message", "shown"),
    [
        ("Save it as text, or pass --encoding.", "Save it as text."),
        ("Read as cp1252. If that is wrong, pass --encoding.", "Read as cp1252."),
        ("Check it, or train offline with --model linear. It is worse.", "Check it. It is worse."),
        ("Two do. They mislead; lexsmith prepare --mask hides them.", "Two do. They mislead."),
        ('Row 3: "a --b" is no label. Fix it.', 'Row 3: "a --b" is no label. Fix it.'),
    ],
)
def test_the_page_is_not_told_of_command_line_options(message, shown):
    assert without_options(message) == shown


def test_a_file_of_too_many_rows_is_refused_before_it_is_held(workspace, task, add, monkeypatch):
    monkeypatch.setattr(task_files, "MAX_FILE_ROWS", 3)
    with pytest.raises(InputError, match=r"^rows.csv: over 3 rows"):
        add("rows.csv", "text\n" + "the same row\n" * 4)
    assert workspace.tasks.describe(task)["rows"] == 0


@pytest.mark.parametrize(
    ("column", "names", "guessed"),
    [("group", "aabb", "group"), ("Case No", "aaaa", "Case No"), ("group", "abab", "")],
)
def test_the_documents_column_is_guessed_unless_it_restates_the_label(upload, column, names, guessed):
    lines = [f"Row number {n},{'xy'[n % 2]},{name}" for n, name in enumerate(names)]
    file = upload("rows.csv", "\n".join([f"text,label,{column}", *lines]))
    assert task_files.preview(file, FileOptions())["columns"]["document"] == guessed
