# Run every test on the lowest versions that pyproject.toml allows. Printing may differ, as in latest.sh.
. tools/scratch.sh
"$PYTHON" -m venv "$scratch/env"
export PATH="$scratch/env/bin:$PATH"
python - >"$scratch/lowest.txt" <<'PYTHON'
import tomllib
with open("pyproject.toml", "rb") as file:
    print("\n".join(tomllib.load(file)["project"]["dependencies"]).replace(">=", "=="))
PYTHON
pip install -q -c "$scratch/lowest.txt" -e ".[test]"
pip list 2>/dev/null | grep -iE '^(numpy|scipy|sympy|matplotlib|pandas) '
pytest -q --nbval-lax
