# Install from a wheel and from a git URL, and run notebooks copied alone into an empty folder.
. tools/scratch.sh
"$PYTHON" -m venv "$scratch/env"
export PATH="$scratch/env/bin:$PATH"
pip wheel -q --no-deps -w "$scratch/wheel" .
pip install -q nbval

for source in "$scratch"/wheel/*.whl "git+file://$scratch/clone"; do
    pip install -q "$source"
    for notebook in "$scratch"/clone/chapters/{08,12}_*.ipynb; do
        cd "$(mktemp -d "$scratch/empty.XXXX")"
        cp "$notebook" .
        pytest -q --nbval-lax --nbval-current-env
    done
    pip uninstall -q -y ockham_lib
done
