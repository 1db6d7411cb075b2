#!/usr/bin/env bash
# Install as a stranger would, in a new environment outside the checkout, and use it without a network.
# Usage: check_install.sh wheel|git [train]
set -euo pipefail
checkout=$(cd "$(dirname "$0")/.." && pwd)
source=${1:?give wheel or git}
extra=${2:-}
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"
unset PYTHONPATH

"${PYTHON:-python3}" -m venv env
pip=(env/bin/python -m pip --quiet --disable-pip-version-check)
if [ "$source" = wheel ]; then
    "${pip[@]}" wheel --no-deps --wheel-dir dist "$checkout"
    url=file://$(echo "$scratch"/dist/lexsmith-*.whl)
else
    url=git+file://localhost$checkout
fi
"${pip[@]}" install --no-compile --constraint "$checkout/constraints.txt" "lexsmith${extra:+[$extra]} @ $url"
cp -r "$checkout/examples" .
lexsmith=env/bin/lexsmith
packages=$(env/bin/python -c 'import site; print(site.getsitepackages()[0])')

if [ "$extra" = train ]; then
    # Once with a network, which fills the model cache.
    $lexsmith train examples/clauses.csv --out first --max-size 10 >/dev/null
elif [ -e "$packages/torch" ]; then
    echo "The base install brought torch." >&2
    exit 1
fi

cat >"$packages/no_network.py" <<'PYTHON'
import sys


def refuse(event, _):
    if event in ("socket.connect", "socket.getaddrinfo"):
        open("network-was-asked-for", "w").close()
        raise OSError("no network")


sys.addaudithook(refuse)
PYTHON
echo "import no_network" >"$packages/no_network.pth"

$lexsmith review examples/services_agreement.md --out review.html
$lexsmith review examples/services_agreement.md --json >review.json
grep -q clearly_unfair review.json
$lexsmith overrulings examples/opinion.txt --json >overrulings.json
grep -q "135 Mass. 147" overrulings.json
test ! -e network-was-asked-for

if [ "$extra" = train ]; then
    $lexsmith train examples/clauses.csv --out model --max-size 10 >/dev/null
    cmp first/model.onnx model/model.onnx
    $lexsmith audit model --data examples/clauses_test.csv --json >audit.json
    grep -q '"overall"' audit.json
fi
echo "Installed from $source${extra:+ with $extra}, and it works."
