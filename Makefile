# Sets up the toolchain and drives CMake. docs/getting-started/building.md describes the targets.

CACHE ?= $(or $(XDG_CACHE_HOME),$(HOME)/.cache)/bennu
ENV := $(CACHE)/env-$(shell sha256sum environment.yml | cut -c1-12)
CLIENTS := $(CACHE)/clients-$(shell sha256sum tests/clients/environment.yml | cut -c1-12)
QUICK_CLIENTS := $(CACHE)/clients-$(shell sha256sum tests/clients/quick.yml | cut -c1-12)
PYTHON_CLIENTS := $(CACHE)/clients-$(shell sha256sum tests/python/environment.yml | cut -c1-12)
STORE := $(CACHE)/store-$(shell sha256sum tests/buckets/environment.yml | cut -c1-12)
# The libraries that a host on Debian 12 may have of its own.
HOST_PACKAGES := librocksdb-dev librocksdb7.8 libgflags2.2 libsnappy1v5 libre2-dev libre2-9 libssl-dev libssl3
HOST_LIBRARIES := $(CACHE)/debian-$(shell echo $(HOST_PACKAGES) | sha256sum | cut -c1-12)
PREFIX ?= $(HOME)/.local
JOBS ?= $(shell nproc)

# SANITIZE=address,undefined or SANITIZE=thread builds and tests in a directory of its own.
comma := ,
BUILD ?= build/$(if $(SANITIZE),$(subst $(comma),-,$(SANITIZE)),release)
# With its checks for null, GCC cannot compile Abseil's tables. NDEBUG_SANITIZER gives those the
# layout that they have in the packaged library. Instrumented code makes GCC warn falsely of
# uninitialized values.
SANITIZER_LEVEL ?= -O1
SANITIZER_FLAGS := $(SANITIZER_LEVEL) -g1 -fsanitize=$(SANITIZE) -fno-sanitize-recover=all \
  -fno-sanitize=null,nonnull-attribute,returns-nonnull-attribute -DNDEBUG_SANITIZER -Wno-maybe-uninitialized
FLAGS := $(if $(SANITIZE),$(SANITIZER_FLAGS),-O2 -DNDEBUG)
FUZZ_FLAGS := -O1 -g1 -w -fsanitize=fuzzer-no-link,address,undefined -fno-sanitize-recover=all -DNDEBUG_SANITIZER

export PATH := $(ENV)/bin:$(PATH)
export CCACHE_DIR ?= $(CACHE)/ccache
export CCACHE_BASEDIR := $(CURDIR)
# A deep plan holds more than the 64 locks whose order TSan can follow. make soak checks the order
# in the tests of races. The example of a failover starts threads in a forked child.
export TSAN_OPTIONS ?= suppressions=$(CURDIR)/tests/tsan.supp detect_deadlocks=0 die_after_fork=0
# Abseil's headers poison memory that its packaged library, which is not instrumented, then reuses.
export ASAN_OPTIONS ?= allow_user_poisoning=0
ifdef SANITIZE
# Arrow's own allocator reuses memory where a sanitizer cannot see it.
export ARROW_DEFAULT_MEMORY_POOL := system
endif

.PHONY: build configure demo test test-clients test-clients-quick test-hosts test-python lint format bench bench-buckets bench-server bench-python corpus reference install package wheel fetch-test fuzzers soak clean

build: configure
	cmake --build $(BUILD) --parallel $(JOBS) $(if $(TARGET),--target $(TARGET))

$(ENV)/.complete:
	scripts/create-environment $(ENV)

configure: $(BUILD)/build.ninja

$(BUILD)/build.ninja: $(ENV)/.complete
	cmake --fresh -S . -B $(BUILD) -G Ninja -DCMAKE_BUILD_TYPE=Release -DCMAKE_PREFIX_PATH=$(ENV) \
	  -DCMAKE_C_COMPILER=$(ENV)/bin/gcc -DCMAKE_CXX_COMPILER=$(ENV)/bin/g++ \
	  -DCMAKE_CXX_FLAGS_RELEASE="$(FLAGS)" -DCMAKE_CXX_COMPILER_LAUNCHER=$(ENV)/bin/ccache \
	  -DCMAKE_LINKER_TYPE=MOLD

$(STORE)/.complete:
	tests/clients/create-environment $(STORE) tests/buckets/environment.yml

test: build $(STORE)/.complete
	tests/buckets/with-store $(STORE) ctest --test-dir $(BUILD) --parallel $(JOBS) --output-on-failure

$(CLIENTS)/.complete:
	tests/clients/create-environment $(CLIENTS) tests/clients/environment.yml

$(QUICK_CLIENTS)/.complete:
	tests/clients/create-environment $(QUICK_CLIENTS) tests/clients/quick.yml

test-clients-quick: configure $(QUICK_CLIENTS)/.complete
	cmake --build $(BUILD) --parallel $(JOBS) --target bennu_server_command
	tests/clients/run $(BUILD)/bin $(QUICK_CLIENTS) psql pgbench psycopg sqlalchemy dump shards differential

test-clients: test-clients-quick $(CLIENTS)/.complete $(STORE)/.complete
	SEEDS=10 tests/buckets/with-store $(STORE) \
	  tests/clients/run $(BUILD)/bin $(CLIENTS) jdbc spark spark_readers differential

$(PYTHON_CLIENTS)/.complete:
	tests/clients/create-environment $(PYTHON_CLIENTS) tests/python/environment.yml

test-python: wheel $(PYTHON_CLIENTS)/.complete
	tests/python/with-wheel $(BUILD) $(PYTHON_CLIENTS) -m pytest -q -p no:cacheprovider tests/python

$(HOST_LIBRARIES)/.complete:
	scripts/fetch-debian $(HOST_LIBRARIES) $(HOST_PACKAGES)

test-hosts: configure $(HOST_LIBRARIES)/.complete
	cmake --build $(BUILD) --parallel $(JOBS) --target installed_files
	tests/install/check-hosts $(ENV)/bin/cmake $(BUILD) $(HOST_LIBRARIES)

demo: configure
	cmake --build $(BUILD) --parallel $(JOBS) --target bennu_shell
	scripts/run-demo $(BUILD)/bin/bennu

# clang-tidy needs the compile commands and the generated parser, but nothing compiled.
lint: configure
	scripts/list-sources | xargs clang-format --dry-run --Werror
	ruff check --quiet .
	ruff format --quiet --check .
	mypy bench examples packaging src/interfaces/python/bennu
	scripts/check-layers
	cmake --build $(BUILD) --target generated/SqlParser.h
	scripts/list-units $(BUILD) > $(BUILD)/units.txt
	xargs -n 1 -P $(JOBS) scripts/tidy-file $(BUILD) $(CACHE)/tidy < $(BUILD)/units.txt

format: $(ENV)/.complete
	scripts/list-sources | xargs clang-format -i
	ruff format .

bench: configure
	cmake --build $(BUILD) --parallel $(JOBS) --target bennu_bench
	$(BUILD)/bin/bennu_bench $(ARGS)

bench-buckets: configure $(STORE)/.complete
	cmake --build $(BUILD) --parallel $(JOBS) --target bennu_bench
	tests/buckets/with-store $(STORE) $(BUILD)/bin/bennu_bench --buckets --benchmark_filter=bucket/ $(ARGS)

bench-server: configure $(CLIENTS)/.complete
	cmake --build $(BUILD) --parallel $(JOBS) --target bennu_server_command >&2
	$(CLIENTS)/bin/python bench/server/compare.py $(BUILD)/bin $(CLIENTS)/bin $(ARGS)

bench-python: wheel $(PYTHON_CLIENTS)/.complete
	tests/python/with-wheel $(BUILD) $(PYTHON_CLIENTS) bench/python/frames.py $(ARGS)

corpus: configure
	$(if $(CORPUS),,$(error Name a folder of sqllogictest files: make corpus CORPUS=dir))
	cmake --build $(BUILD) --parallel $(JOBS) --target bennu_slt
	find "$(CORPUS)" -name '*.test' -print0 | sort -z | xargs -0 $(BUILD)/bin/bennu_slt --corpus

reference: configure
	cmake --build $(BUILD) --parallel $(JOBS) --target bennu_reference
	$(BUILD)/bin/bennu_reference > docs/reference/functions.md

install: configure
	cmake --build $(BUILD) --parallel $(JOBS) --target installed_files
	cmake --install $(BUILD) --prefix $(PREFIX)

package: configure
	cmake --build $(BUILD) --parallel $(JOBS) --target installed_files
	cpack --config $(BUILD)/CPackConfig.cmake -B $(BUILD)

wheel: configure
	cmake --build $(BUILD) --parallel $(JOBS) --target wheel

# It compiles the libraries again, which takes too long for `make test`.
fetch-test: $(ENV)/.complete
	tests/install/check-fetch $(ENV) $(JOBS)

fuzzers: $(ENV)/.complete
	cmake -S . -B build/fuzz -G Ninja -DCMAKE_PREFIX_PATH=$(ENV) -DBENNU_DEVELOPER=OFF -DBENNU_FUZZ=ON \
	  -DCMAKE_C_COMPILER=$(ENV)/bin/clang -DCMAKE_CXX_COMPILER=$(ENV)/bin/clang++ \
	  -DCMAKE_CXX_COMPILER_LAUNCHER=$(ENV)/bin/ccache -DCMAKE_CXX_FLAGS_RELEASE="$(FUZZ_FLAGS)"
	cmake --build build/fuzz --parallel $(JOBS) --target fuzzers

soak: $(ENV)/.complete $(STORE)/.complete
	tests/buckets/with-store $(STORE) scripts/soak $(PARTS)

clean:
	rm -rf build
