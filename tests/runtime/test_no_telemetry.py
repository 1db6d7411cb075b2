import os
import subprocess
import sys


def test_a_prediction_gives_onnx_runtime_no_device_identity_and_no_event_store(tmp_path):
    inherited = {name: value for name, value in os.environ.items() if not name.startswith(("ORT_", "XDG_"))}
    script = (
        "import lexsmith, os; assert os.environ['ORT_DISABLE_TELEMETRY'] == '1';"
        "lexsmith.predict('overruling', texts=['We overrule it.'])"
    )
    subprocess.run([sys.executable, "-c", script], env=inherited | {"HOME": str(tmp_path)}, check=True)
    assert list(tmp_path.rglob("*")) == []
