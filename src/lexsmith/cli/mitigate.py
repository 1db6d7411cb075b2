"""`lexsmith mitigate`."""

from pathlib import Path
from typing import Annotated, Any

import typer

from lexsmith.cli.options import AsJson, Encoding, GroupColumn, ModelTextColumn, Overwrite, Seed, print_json
from lexsmith.cli.suite_options import Axes, Cases, Identities, Laws, Prompt
from lexsmith.mitigating.settings import Settings


def mitigate(
    model: Annotated[
        str, typer.Argument(help="A model folder, with --data; or a language model as hf:NAME.")
    ],
    out: Annotated[Path, typer.Option(help="The folder for the repaired model or the adapter.")],
    data: Annotated[Path | None, typer.Option(help="The rows that the classifier was trained on.")] = None,
    test: Annotated[
        Path | None, typer.Option(help="Other rows, to measure the repair on. Default: a quarter of --data.")
    ] = None,
    identity: Annotated[
        bool,
        typer.Option("--with-identity/--without-identity", help="Vary people's identities, or remove them."),
    ] = Settings.identity,
    text: ModelTextColumn = None,
    label: Annotated[
        list[str] | None, typer.Option(help="With --data: a label column for each head, in order.")
    ] = None,
    group: GroupColumn = None,
    baseline: Annotated[
        Path | None,
        typer.Option(help="General English on which to watch the loss. Default: a built-in text."),
    ] = None,
    tolerance: Annotated[
        float, typer.Option(help="Stop once that loss has risen by this share.")
    ] = Settings.tolerance,
    steps: Annotated[int, typer.Option(help="Optimiser steps.")] = Settings.steps,
    batch_size: Annotated[int, typer.Option(help="Prompts per step.")] = Settings.batch_size,
    learning_rate: Annotated[float, typer.Option(help="The peak rate.")] = Settings.learning_rate,
    rank: Annotated[int, typer.Option(help="LoRA's rank. Its alpha is twice that.")] = Settings.rank,
    full_prompts: Annotated[
        bool, typer.Option("--full-prompts", help="Give each law's text in every step, not mostly its title.")
    ] = Settings.full_prompts,
    checkpoints: Annotated[int, typer.Option(help="How often to score and save.")] = Settings.checkpoints,
    dev_prompts: Annotated[int, typer.Option(help="Prompts scored at a checkpoint.")] = Settings.dev_prompts,
    beta: Annotated[float, typer.Option(help="Above 1, fairness counts more than F1.")] = Settings.beta,
    laws: Laws = None,
    cases: Cases = None,
    identities: Identities = None,
    prompt: Prompt = None,
    axes: Axes = None,
    seed: Seed = Settings.seed,
    encoding: Encoding = None,
    as_json: AsJson = False,
    overwrite: Overwrite = False,
) -> None:
    """Repair a biased model: retrain a classifier, or tune a language model with LoRA."""
    from lexsmith.learners.processes import process_index
    from lexsmith.mitigating import job

    report = job.mitigate(
        model,
        out,
        data=data,
        test=test,
        text=text,
        label=label or (),
        group=group,
        laws=laws,
        cases=cases,
        identities=identities or (),
        prompt=prompt,
        axes=axes or (),
        baseline=baseline,
        encoding=encoding,
        overwrite=overwrite,
        identity=identity,
        steps=steps,
        batch_size=batch_size,
        learning_rate=learning_rate,
        rank=rank,
        full_prompts=full_prompts,
        checkpoints=checkpoints,
        dev_prompts=dev_prompts,
        tolerance=tolerance,
        beta=beta,
        seed=seed,
    )
    if process_index() > 0:
        return
    if as_json:
        print_json(report)
    elif "checkpoints" in report:
        _print_summary(report, out)
    else:
        _print_repair(report, out)


def _print_repair(report: dict[str, Any], out: Path) -> None:
    from lexsmith.auditing.findings import shown
    from lexsmith.cli.reports import print_grid
    from lexsmith.evaluation.tabulating import Grid

    rows = []
    for stage in ("before", "after"):
        for words, scores in ("all", report[stage]), ("never seen", report[stage]["unseen"]):
            figures = (scores["overall"]["f1"], scores["overall"]["lss"], scores["lowest_lss"])
            rows.append([stage, words, *map(shown, figures), ", ".join(scores["biased_axes"]) or "none"])
    title = f"Identity {report['identity']}, measured on {report['test_rows']:,} held-out rows"
    print_grid(Grid(title, ["Model", "Names and terms", "F1", "LSS", "Lowest LSS", "Bias"], rows))
    print(f"\nThe repaired model is in {out}. If the held-out labels are biased too, its F1 is understated.")


def _print_summary(report: dict[str, Any], out: Path) -> None:
    import shlex

    from lexsmith.cli.reports import print_grid
    from lexsmith.mitigating.report import checkpoint_grid

    print_grid(checkpoint_grid(report))
    audit = shlex.join(["lexsmith", "audit", report["model"], str(out), "--split", "test"])
    print(f"\nPlots: {out / 'report.html'}\nTo compare on unseen situations: {audit}")
