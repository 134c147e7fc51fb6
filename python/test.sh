#!/usr/bin/env bash
# Builds the wheel, installs it in a new environment, and runs ruff, mypy and pytest there.
set -euo pipefail
cd "$(dirname "$0")/.."
environment=target/python

rm -rf "$environment"
python3 -m venv "$environment"
PATH=$PWD/$environment/bin:$PATH
pip install --quiet --disable-pip-version-check -r python/requirements-test.txt
ruff format --check
ruff check
mypy
# A release build would take twice as long.
maturin build --profile dev --out "$environment/wheels"
pip install --quiet --disable-pip-version-check --no-index "$environment"/wheels/deosil-*-abi3-*.whl
pytest
