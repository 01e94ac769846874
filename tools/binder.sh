# Replay repo2docker's install steps without Docker, and run every notebook under strict nbval.
# Needs micromamba, for conda-forge's Python.
. tools/scratch.sh
"$PYTHON" -m venv "$scratch/builder"
"$scratch/builder/bin/pip" install -q jupyter-repo2docker==2026.4.0
"$scratch/builder/bin/repo2docker" --no-build . > "$scratch/Dockerfile"

# The Dockerfile names a lock file, which gives the image's Python and Jupyter versions.
minor=$(sed -nE 's/^COPY.*py-2d3-2e([0-9]+).*environment\.lock$/\1/p' "$scratch/Dockerfile")
lock=$(find "$scratch/builder" -name "environment.py-3.$minor-linux-64.lock")
jupyter='jupyterlab|notebook|jupyter_server|jupyter_client|jupyter_core|ipykernel|ipywidgets'
sed -nE "s#.*/($jupyter)-([0-9.]+)-.*#\1==\2#p" "$lock" > "$scratch/image.txt"

export KERNEL_PYTHON_PREFIX="$scratch/env" JUPYTERLAB_WORKSPACES_DIR="$scratch/workspaces"
micromamba create -q -y -p "$KERNEL_PYTHON_PREFIX" -c conda-forge "python=3.$minor" pip
export PATH="$KERNEL_PYTHON_PREFIX/bin:$PATH"
pip install -q -r "$scratch/image.txt"

# From here on, the steps are the Dockerfile's own lines.
sed -nE 's/^RUN (.*binder\/.*)/\1/p' "$scratch/Dockerfile" > "$scratch/steps.sh"
grep -q 'binder/requirements.txt' "$scratch/steps.sh"
PIP_QUIET=1 bash -ex "$scratch/steps.sh"
pip check
python --version

pytest -q --nbval chapters
