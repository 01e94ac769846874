# Sourced by the install checks: a clone of the last commit in a folder that is removed on exit.
set -euo pipefail
PYTHON=${PYTHON:-python3}
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
git clone -q . "$scratch/clone"
cd "$scratch/clone"
