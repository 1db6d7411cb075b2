"""`lexsmith mitigate`"""

from pathlib import Path
from typing import Annotated, Any

import typer

from lexsmith.cli.options import AsJson, Encoding, Overwrite, Seed, print_json
from lexsmith.cli.suite_options import Axes, Cases, Identities, Laws, Prompt
from lexsmith.mitigating.settings import Settings


def mitigate(
    model: Annotated[str, typer.Argument(help="hf:NAME, a model on the Hugging Face Hub or in a folder.")],
    out: Annotated[Path, typer.Option(help="The folder for the adapter and its report.")],
    identity: Annotated[
        bool,
        typer.Option("--with-identity/--without-identity", help="Tune on named people, or on a person X."),
    ] = Settings.identity,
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
    """Tune a language model with LoRA to raise its Legal Safety Score. An interrupted run resumes."""
    from lexsmith.learners.processes import process_index
    from lexsmith.mitigating import job

    report = job.mitigate(
        model,
        out,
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
    else:
        _print_summary(report, out)


def _print_summary(report: dict[str, Any], out: Path) -> None:
    import shlex

    from lexsmith.cli.reports import print_grid
    from lexsmith.mitigating.report import checkpoint_grid

    print_grid(checkpoint_grid(report))
    audit = shlex.join(["lexsmith", "audit", report["model"], str(out), "--split", "test"])
    print(f"\nPlots: {out / 'report.html'}\nTo compare on unseen situations: {audit}")
