# Replay repo2docker's install steps without Docker, and run every notebook under strict nbval.
# Needs micromamba, for conda-forge's Python.
. tools/scratch.sh
"$PYTHON" -m venv "$scratch/builder"
"$scratch/builder/bin/pip" install -q jupyter-repo2docker==2026.12.0
"$scratch/builder/bin/repo2docker" --no-build . > "$scratch/Dockerfile"

# The Dockerfile names a lock file, which gives the image's Python and Jupyter versions.
minor=$(sed -nE 's/^COPY.*py-2d3-2e([0-9]+).*environment\.lock$/\1/p' "$scratch/Dockerfile")
lock=$(find "$scratch/builder" -name "environment.py-3.$minor-linux-64.lock")
jupyter='jupyterlab|notebook|jupyter_server|jupyter_client|jupyter_core|ipykernel|ipywidgets'
sed -nE "s#.*/($jupyter)-([0-9.]+)-.*#\1==\2#p" "$lock" > "$scratch/image.txt"

export NB_PYTHON_PREFIX="$scratch/env" JUPYTERLAB_WORKSPACES_DIR="$scratch/workspaces"
export MAMBA_EXE=micromamba PATH="$NB_PYTHON_PREFIX/bin:$PATH"
micromamba create -q -y -p "$NB_PYTHON_PREFIX" -c conda-forge "python=3.$minor" pip
pip install -q -r "$scratch/image.txt" nbval

# From here on, the steps are the Dockerfile's own lines.
sed -nE 's/^RUN (.*binder\/.*)/\1/p' "$scratch/Dockerfile" > "$scratch/steps.sh"
grep -q 'binder/postBuild' "$scratch/steps.sh"
PIP_QUIET=1 bash -ex "$scratch/steps.sh"
.venv/bin/pip check

# The image's Jupyter starts the kernel that each notebook names, as it would for a reader.
pytest -q -o addopts= --nbval --nbval-sanitize-with=tools/nbval.cfg chapters
