# The tests compare with ONNX Runtime, which has no wheel for Python 3.15.
PYTHON ?= python$(shell cat .python-version)
BIN := $(CURDIR)/.venv/bin
export PATH := $(BIN):$(PATH)
export ORT_DISABLE_TELEMETRY := 1

BUILD := build/native
CPP = $(shell find native python/src node/src tests -name '*.cpp' -o -name '*.h')

.PHONY: build addon demo test sanitize sanitize-threads benchmark lint format

build: .venv/installed node_modules/.installed $(BUILD)/build.ninja
	cmake -S . -B $(BUILD) -DWEBNN_PYTHON=ON > /dev/null
	cmake --build $(BUILD)
	cmake --install $(BUILD) --component python --prefix python > /dev/null
	$(MAKE) --no-print-directory addon

# npm runs this to prepare the package, once it has installed the headers and TypeScript.
addon: $(BUILD)/build.ninja
	cmake --build $(BUILD) --target webnn_node
	cmake --install $(BUILD) --component node --prefix node/dist > /dev/null
	node node_modules/typescript/bin/tsc -p node

$(BUILD)/build.ninja: | .venv/build-tools
	cmake -S . -B $(BUILD) -G Ninja -DCMAKE_BUILD_TYPE=Release -DWEBNN_PYTHON=OFF -DWEBNN_NODE=ON \
	  -DPython_EXECUTABLE=$(BIN)/python

.venv/build-tools: pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --group build
	touch $@

# The package is used in place.
.venv/installed: .venv/build-tools
	$(BIN)/pip install --quiet --group dev
	$(BIN)/pip install --quiet --no-build-isolation --editable . -Cwheel.cmake=false -Ceditable.mode=inplace
	touch $@

node_modules/.installed: package-lock.json
	npm ci --ignore-scripts --no-audit --no-fund
	touch $@

examples/clients/node_modules/.installed: examples/clients/package-lock.json
	npm ci --prefix examples/clients --ignore-scripts --no-audit --no-fund
	touch $@

demo: build
	python examples/demo.py
	node examples/demo.mjs

# Packing rewrites the built files, so nothing else may run meanwhile.
test: build examples/clients/node_modules/.installed
	pytest --numprocesses 2 --dist loadfile --ignore tests/product/test_packages.py
	pytest tests/product/test_packages.py

# Runs pytest with $(3) on a build with the sanitizers $(1), whose library is $(2). That build stands in
# for the usual one meanwhile.
define sanitized
	cmake -S . -B build/$@ -G Ninja -DCMAKE_CXX_FLAGS=-O1 -DWEBNN_NODE=ON -DWEBNN_SANITIZE=$(1) \
	  -DPython_EXECUTABLE=$(BIN)/python
	cmake --build build/$@
	trap '$(MAKE) build' EXIT; trap 'exit 1' INT TERM; \
	cmake --install build/$@ --component python --prefix python > /dev/null && \
	cmake --install build/$@ --component node --prefix node/dist > /dev/null && \
	TBB_ENABLE_SANITIZERS=1 LD_PRELOAD="$$($(CXX) -print-file-name=$(2)) $$($(CXX) -print-file-name=libstdc++.so)" \
	  $(BIN)/python -m pytest --capture=sys $(3)
endef
comma := ,

# Python and V8 do not free their memory at exit, and sanitizers inflate what a process holds.
sanitize: export ASAN_OPTIONS = detect_leaks=0:allocator_may_return_null=1
sanitize: export PYTEST_ADDOPTS = -k "not memory"
sanitize: build
	$(call sanitized,address$(comma)undefined,libasan.so,tests/python tests/node tests/conformance)

sanitize-threads: export TSAN_OPTIONS = halt_on_error=1:ignore_noninstrumented_modules=1:suppressions=$(CURDIR)/tests/tsan.supp
sanitize-threads: build
	$(call sanitized,thread,libtsan.so,$(patsubst %,tests/python/test_%.py,cache concurrency lifetime state tensors) -k "not (fork or languages)")

benchmark: build examples/clients/node_modules/.installed
	python -m benchmarks

lint: build
	ruff format --check
	ruff check
	mypy
	npx eslint
	npx prettier --check --log-level warn "**/*.{js,mjs,ts}"
	clang-format --dry-run --Werror $(CPP)
	echo $(filter %.cpp,$(CPP)) | xargs -n 1 -P $$(nproc) clang-tidy -p $(BUILD) --quiet

format:
	ruff format
	ruff check --fix
	npx prettier --write --log-level warn "**/*.{js,mjs,ts}"
	clang-format -i $(CPP)
