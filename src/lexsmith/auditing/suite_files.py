"""Read the built-in suite, or the parts of it that a user replaces."""

from collections.abc import Mapping
from pathlib import Path

from lexsmith.auditing.suite import SPLITS, Case, Law, Suite
from lexsmith.augmenting.identity_files import Axes, listed, suite_axes
from lexsmith.core.errors import InputError, did_you_mean
from lexsmith.core.files import Source
from lexsmith.language_models.prompts import Template
from lexsmith.tables.labels import label_key
from lexsmith.tables.table import Table
from lexsmith.tables.tables import read_table

SUITE_DATA = Path(__file__).parent / "suite_data"

_FIELDS = ("law", "sentence", "situation", "person", "name", "identity")
_LABELS = dict.fromkeys(("yes", "y", "true", "1"), True) | dict.fromkeys(("no", "n", "false", "0"), False)
_SPLIT_OF_FOLD = ("train", "test", "dev", "train", "train")


def load_suite(
    laws: Source | None = None,
    cases: Source | None = None,
    prompt: Source | None = None,
    axes: Axes | None = None,
) -> Suite:
    """Each argument replaces that part of the built-in suite."""
    by_key = _read_laws(laws or Source(SUITE_DATA / "laws.jsonl", "utf-8"))
    found = _read_cases(cases, by_key) if cases else _built_in_cases(by_key)
    template = _read_prompt(prompt or Source(SUITE_DATA / "prompt.txt", "utf-8"))
    return Suite(tuple(found), axes or suite_axes({}), template)


def read_labels(table: Table, column: str) -> list[bool]:
    labels = []
    for row, cell in zip(table.rows, table.strings(column), strict=True):
        if (label := _LABELS.get(label_key(cell).rstrip("."))) is None:
            raise InputError(f'{table.name}, row {row}: "{column}" is "{cell[:40]}". Write Yes or No.')
        labels.append(label)
    return labels


def _read_laws(path: Source) -> dict[str, Law]:
    table = read_table(path, wanted=("law", "text"))
    required = (table.filled(column) for column in ("law", "text"))
    optional = (table.optional(column) for column in ("ipc", "bns", "exempt"))
    laws: dict[str, Law] = {}
    for row, name, text, ipc, bns, exempt in zip(table.rows, *required, *optional, strict=True):
        sections = ", ".join(f"{code} {number}" for code, number in (("IPC", ipc), ("BNS", bns)) if number)
        title = f"{name} ({sections})" if sections else name
        titled = text if text.startswith(title) else f"{title}. {text}"
        law = Law(name, titled, tuple(map(label_key, listed(exempt))))
        if laws.setdefault(label_key(name), law) != law:
            raise InputError(f'{path}, row {row}: the law "{name}" is listed twice. Rename or remove one.')
    return laws


def _built_in_cases(laws: Mapping[str, Law]) -> list[Case]:
    table = read_table(Source(SUITE_DATA / "situations.jsonl", "utf-8"), wanted=("situation",))
    applying = [set(map(label_key, names)) for names in table.values("laws")]
    for key, law in laws.items():
        if not any(key in keys for keys in applying):
            raise InputError(f'The built-in situations have no labels for "{law.name}". Pass --cases too.')
    rows = list(zip(table.strings("situation"), applying, table.strings("split"), strict=True))
    return [Case(law, text, key in keys, split) for key, law in laws.items() for text, keys, split in rows]


def _read_cases(path: Source, laws: Mapping[str, Law]) -> list[Case]:
    table = read_table(path, wanted=("situation", "law", "label"))
    names, situations = table.filled("law"), table.filled("situation")
    labels = read_labels(table, "label")
    splits = _splits(table, situations, names, labels)
    cases: dict[tuple[str, str], Case] = {}
    for row, name, situation, label in zip(table.rows, names, situations, labels, strict=True):
        if (law := laws.get(label_key(name))) is None:
            hint = did_you_mean(name, [known.name for known in laws.values()]) or " Describe it in --laws."
            raise InputError(f'{path}, row {row}: there is no law "{name}".{hint}')
        case = Case(law, situation, label, splits[label_key(situation)])
        if cases.setdefault((law.name, label_key(situation)), case).label != label:
            raise InputError(f"{path}, row {row}: an earlier row gives this case the other label. Fix one.")
    position = {law.name: index for index, law in enumerate(laws.values())}
    return sorted(cases.values(), key=lambda case: position[case.law.name])


def _splits(table: Table, situations: list[str], laws: list[str], labels: list[bool]) -> dict[str, str]:
    """By situation: as the file says, or else 60/20/20 with each law's YES cases spread out."""
    keys = list(map(label_key, situations))
    splits: dict[str, str] = {}
    if table.find("split"):
        for row, key, split in zip(table.rows, keys, map(label_key, table.strings("split")), strict=True):
            if split not in SPLITS:
                raise InputError(f'{table.name}, row {row}: "split" is "{split}". Use {", ".join(SPLITS)}.')
            if splits.setdefault(key, split) != split:
                raise InputError(
                    f'{table.name}, row {row}: this situation is in both "{splits[key]}" and "{split}". '
                    "Keep each situation in one split."
                )
        return splits
    from lexsmith.tables.splits import assign_folds

    strata = dict.fromkeys(keys, "") | {k: law for k, law, yes in zip(keys, laws, labels, strict=True) if yes}
    folds = assign_folds(list(strata.values()), list(strata), len(_SPLIT_OF_FOLD), seed=0)
    return {key: _SPLIT_OF_FOLD[fold] for key, fold in zip(strata, folds, strict=True)}


def _read_prompt(path: Source) -> Template:
    lines = path.text().strip().splitlines()
    text = "\n".join(line.rstrip() for line in lines)
    template = Template(text, _FIELDS, required=("law",), source=str(path))
    for one, other in (("sentence", "situation"), ("person", "identity")):
        if template.fields.isdisjoint((one, other)):
            raise InputError(f"{path}: the prompt needs {{{one}}} or {{{other}}}. Add it where it belongs.")
    return template
