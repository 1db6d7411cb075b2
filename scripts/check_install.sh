#!/usr/bin/env bash
# Install as a stranger would, with no pins and outside the checkout, and run the README's own commands:
# its first block from a wheel, without torch or a network, and its second from a git URL.
set -euo pipefail
checkout=$(cd "$(dirname "$0")/.." && pwd)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"
unset PYTHONPATH
cp -r "$checkout/examples" .
"${PYTHON:-python3}" -m venv env
PATH=$scratch/env/bin:$PATH
pip=(python -m pip --quiet --disable-pip-version-check)
packages=$(python -c 'import site; print(site.getsitepackages()[0])')

run_readme_block() {
    awk -v wanted="$1" '/^```sh/ {block++; inside=1; next} /^```/ {inside=0} inside && block == wanted' \
        "$checkout/README.md" | grep '^lexsmith ' | grep -v '^lexsmith serve' >commands.sh
    bash -ex commands.sh
}

"${pip[@]}" wheel --no-deps --wheel-dir dist "$checkout"
"${pip[@]}" install --no-compile dist/lexsmith-*.whl
if [ -e "$packages/torch" ]; then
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
run_readme_block 1 >review.txt
grep -q "CLEARLY UNFAIR" review.txt
lexsmith overrulings examples/opinion.txt --json >overrulings.json
grep -q "135 Mass. 147" overrulings.json
test ! -e network-was-asked-for
rm "$packages/no_network.pth"

"${pip[@]}" uninstall --yes lexsmith
# Left to itself, pip takes a CUDA build of torch, of several gigabytes. Nothing else is pinned.
"${pip[@]}" install --no-compile "$(grep '^torch==' "$checkout/constraints.txt")" \
    "lexsmith[train,web] @ git+file://localhost$checkout"
run_readme_block 2 >/dev/null
lexsmith serve --port 0 --workspace workspace --no-browser >served.txt 2>&1 &
server=$!
trap 'kill "$server"; rm -rf "$scratch"' EXIT
timeout 60 bash -c 'until grep -q "http://" served.txt; do sleep 0.2; done'
python -c 'import sys, urllib.request; urllib.request.urlopen(sys.argv[1])' "$(grep -om1 'http://[^ ]*' served.txt)"
echo "Installed from a wheel and from a git URL, and the README's commands work."
