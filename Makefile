# make               build every unit into dist/
# make EXTRAS=       build the labs only, without torch or the tools for testing
# make quick         lint, types, and the tests that need no build, browser or training
# make test          lint, types and all tests; UNIT=lab4 picks one unit's tests
# make audit         measure every unit's tests on 50 seeds
# make bench         speed, beside each peer; BENCHMARKS=grading picks one
# make figures       published results, from VECTORS=, WEAT_VECTORS= and WORDSIM=
# make rehearse      build the Gradescope image in a fresh root, and grade in it (as root)
# make pythons       install, build and grade on the oldest and newest Python (needs micromamba)
# make lock          bring the lock into line with pyproject.toml

PYTHON ?= python3
VECTORS ?=
EXTRAS ?= dev
# On Linux, torch comes from PyTorch's CPU index. TORCH_INDEX=URL names another, or none if empty.

BIN := .venv/bin
LOCK := autograder/build/lock.txt
READY := .venv/ready$(if $(filter dev,$(EXTRAS)),,-with-$(EXTRAS))
PYTEST := $(BIN)/pytest -q -n auto --maxprocesses 4 --dist loadfile --no-loadscope-reorder
export OMP_NUM_THREADS := 1
export VECTORS WEAT_VECTORS WORDSIM

.PHONY: build lint quick test audit bench figures rehearse pythons lock

build: $(READY)
	$(BIN)/fairlab build $(if $(VECTORS),--vectors "$$VECTORS")

$(READY): pyproject.toml $(LOCK)
	$(PYTHON) .ci/install.py '$(EXTRAS)'
	touch $@

lint: $(READY)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/lint-imports --no-cache --no-logo
	$(BIN)/mypy

quick: lint
	$(PYTEST) -m 'not slow'

test: lint
	$(PYTEST) $(if $(UNIT),-k '$(UNIT)')

audit: $(READY)
	$(BIN)/fairlab audit

BENCHMARKS := waits run_all desk grading reading classroom record similarity marking metrics lab5 svd embedder
bench: $(READY)
	@status=0; for name in $(BENCHMARKS); do \
		echo "== $$name"; $(BIN)/python -m benchmarks.$$name || status=1; done; exit $$status

figures: $(READY)
	$(BIN)/python -m benchmarks.figures $(if $(VECTORS),--vectors "$$VECTORS") \
		$(if $(WEAT_VECTORS),--weat-vectors "$$WEAT_VECTORS") $(if $(WORDSIM),--wordsim "$$WORDSIM")

rehearse: build
	TORCH_INDEX=$(TORCH_INDEX) benchmarks/rehearse.sh

pythons:
	.ci/pythons 3.10 3.14 3.15

# "fewest" gives each library one version, which serves every supported Python.
lock: $(READY)
	$(BIN)/uv pip compile --quiet --universal --fork-strategy fewest --python-version 3.11 --extra dev \
		--no-header --no-annotate pyproject.toml -o $(LOCK)
	grep -Ev '^(nvidia|cuda|triton)' $(LOCK) > $(LOCK).new
	mv $(LOCK).new $(LOCK)
