"""Wall time of the default `lexsmith audit`, from start to written page, with no cached answers.

Usage: python -m benchmarks.audit_quick OUT_FOLDER MODEL...
"""

import json
import subprocess
import sys
import time
from pathlib import Path

folder = Path(sys.argv[1])
for model in sys.argv[2:]:
    out = folder / model.rsplit("/", 1)[-1].replace(".", "-")
    command = ["-m", "lexsmith", "audit", model, "--no-cache", "--json", "--out", out, "--overwrite"]
    started = time.perf_counter()
    report = json.loads(subprocess.run([sys.executable, *command], check=True, stdout=subprocess.PIPE).stdout)
    seconds = time.perf_counter() - started
    scores = ", ".join(f"{metric} {report['overall'][metric]:.3f}" for metric in ("f1", "rfs", "lss"))
    print(f"{model}: {report['coverage']['prompts']} prompts in {seconds:.0f} s; {scores}; {report['noise']}")
