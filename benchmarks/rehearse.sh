#!/usr/bin/env bash
# Build the Gradescope image in a fresh root with the zip's own setup.sh, then grade in it.
# Needs root and debootstrap. For Ubuntu 22.04: SUITE=jammy COMPONENTS=main,universe MIRROR=...
# Where GitHub is out of reach, UV_PYTHON_DOWNLOADS_JSON_URL can name a list of other builds of
# Python. Keep that list and those builds in the folder PIP_FIND_LINKS, which setup.sh can read.
set -euo pipefail
UNIT=${UNIT:-hw3}
SUITE=${SUITE:-bookworm}
dist=$PWD/dist/$UNIT

# A mount namespace of its own: nothing mounted here outlives the script.
if [ -z "${REHEARSAL_ROOT:-}" ]; then
    command -v debootstrap > /dev/null || { echo "Install debootstrap first." >&2; exit 1; }
    REHEARSAL_ROOT=$(mktemp -d)
    trap 'rm -rf --one-file-system "$REHEARSAL_ROOT"' EXIT
    REHEARSAL_ROOT=$REHEARSAL_ROOT unshare --mount "$0"
    exit
fi
root=$REHEARSAL_ROOT
chmod 755 "$root"

echo "Making a fresh $SUITE root ..."
debootstrap --variant=minbase --components="${COMPONENTS:-main}" "$SUITE" "$root" ${MIRROR:+"$MIRROR"} > /dev/null
mount -t proc proc "$root/proc"

# Carry in how this machine reaches its package indexes, for setup.sh only.
cp /etc/ssl/certs/ca-certificates.crt "$root/host-ca.crt"
[ ! -f /etc/pip.conf ] || cp /etc/pip.conf "$root/etc/"
settings=(PIP_CERT=/host-ca.crt SSL_CERT_FILE=/host-ca.crt ${TORCH_INDEX+"TORCH_INDEX=$TORCH_INDEX"})
for name in PIP_INDEX_URL PIP_FIND_LINKS UV_PYTHON_DOWNLOADS_JSON_URL http_proxy https_proxy; do
    [ -z "${!name:-}" ] || settings+=("$name=${!name}")
done
if [ -d "${PIP_FIND_LINKS:-}" ]; then
    mkdir -p "$root$PIP_FIND_LINKS"
    mount --bind -o ro "$PIP_FIND_LINKS" "$root$PIP_FIND_LINKS"
fi
inside() { chroot "$root" env -i HOME=/root PATH=/usr/sbin:/usr/bin:/sbin:/bin "$@"; }

echo "Running setup.sh ..."
python3 -m zipfile -e "$dist/$UNIT-autograder.zip" "$root/autograder/source"
install "$root/autograder/source/run_autograder" "$root/autograder/"
inside "${settings[@]}" bash /autograder/source/setup.sh > "$root/setup.log" 2>&1 \
    || { tail -n 30 "$root/setup.log"; exit 1; }
[ ! -d "${PIP_FIND_LINKS:-}" ] || umount "$root$PIP_FIND_LINKS"
megabytes=$(du -sxm "$root" | cut -f1)
echo "The image is $megabytes MB, with $(inside /opt/fairlab/bin/python --version)."
[ "$megabytes" -lt 2000 ]

# grade FILE STATUS SHARE: the upload must get that status, and that share of the points.
grade() {
    rm -rf "$root/autograder/submission" "$root/autograder/results"
    mkdir "$root/autograder/submission" "$root/autograder/results"
    cp "$1" "$root/autograder/submission/"
    inside /autograder/run_autograder > /dev/null
    python3 - "$root/autograder/results/results.json" "$@" <<'PYTHON'
import json, sys
path, upload, status, share = sys.argv[1:]
results = json.load(open(path))
facts, maximum = results["extra_data"], sum(test.get("max_score", 0) for test in results["tests"])
print(f"{upload.split('/')[-1]}: {facts['status']}, {results['score']:g} of {maximum:g}")
assert (facts["status"], results["score"]) == (status, float(share) * maximum), results
assert status != "graded" or facts["confinement"] == "user", facts
assert "unconfined" not in results["output"], results["output"]
PYTHON
}
head -c 9000 "$dist/$UNIT-solution.ipynb" > "$root/cut-short.ipynb"
grade "$dist/$UNIT-solution.ipynb" graded 1
grade "$dist/$UNIT-student.zip" graded 0
grade "$root/cut-short.ipynb" refused 0
