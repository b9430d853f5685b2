# Short commands over CMake. docs/internals/testing.md says what each one runs.
BUILD ?= build
JOBS ?= $(shell getconf _NPROCESSORS_ONLN)
CMAKE_FLAGS ?=
MAKEFLAGS += --no-print-directory

# $(call build,FOLDER,OPTIONS,TARGETS) and $(call ctest,FOLDER,SELECTION)
build = cmake -S . -B $(1) $(CMAKE_FLAGS) $(2) && \
        cmake --build $(1) --parallel $(JOBS) $(if $(3),--target $(3))
ctest = cd $(1) && ctest --parallel $(JOBS) --output-on-failure --no-tests=error $(2)

# The other trees are cut down, since most of their time would go into compiling loops.
LEAN = -DPLAIT_BUILD_BENCH=OFF -DPLAIT_FEW_LOOPS=ON
isa = -DPLAIT_ISAS=$(if $(filter x86_64,$(shell uname -m)),$(1))
OWN_ISA = $(shell grep -qw avx512vl /proc/cpuinfo && echo avx512 || echo avx2)
DEMO = $(LEAN) $(call isa,$(OWN_ISA)) -DPLAIT_MANIFEST=$(CURDIR)/examples/demo.manifest \
       -DPLAIT_BUILD_TESTS=OFF -DPLAIT_BUILD_DROP_INS=OFF -DPLAIT_BUILD_MPI=OFF
SUNDIALS_ROOT ?= $(abspath $(BUILD))/peers/sundials
SUNDIALS = $(call isa,$(OWN_ISA)) -USUNDIALS_DIR -DSUNDIALS_ROOT=$(SUNDIALS_ROOT) \
           -DPLAIT_BUILD_TESTS=OFF -DPLAIT_BUILD_DROP_INS=OFF -DPLAIT_BUILD_MPI=OFF
SANITIZE = $(LEAN) $(call isa,avx2) -DPLAIT_SANITIZE=address,undefined
CLANG = $(LEAN) -DCMAKE_C_COMPILER=clang
THREADS = $(CLANG) -DPLAIT_ISAS=baseline -DPLAIT_SANITIZE=thread
CROSS = $(LEAN) -DPLAIT_PLAITC=$(abspath $(BUILD))/bin/plaitc \
        -DCMAKE_TOOLCHAIN_FILE=$(CURDIR)/scripts/aarch64.cmake
QUICK_CPU = --label-regex '^cpu$$' --label-exclude '^(slow|long)$$'

.PHONY: all demo install packages test test-slow test-long test-package test-sanitize test-clang \
        test-threads test-neon test-rocm test-all fuzz lint bench bench-functions bench-plots bench-compare \
        bench-sundials check-gpu clean
.NOTPARALLEL:

all:
	$(call build,$(BUILD))

demo:
	$(call build,$(BUILD)/demo,$(DEMO),plait-cg)
	$(BUILD)/demo/bin/plait-cg $(DEVICE)

install: all
	cmake --install $(BUILD) $(if $(PREFIX),--prefix $(PREFIX))

packages: all
	cpack --config $(BUILD)/CPackConfig.cmake

test:
	scripts/need test
	$(call build,$(BUILD))
	$(call ctest,$(BUILD),--label-exclude '^(slow|long|package|cuda|hip)$$')

test-slow test-long test-package: test-%:
	scripts/need $(if $(filter package,$*),package,test)
	$(call build,$(BUILD))
	$(call ctest,$(BUILD),--label-regex '^$*$$' --label-exclude '^(cuda|hip)$$')

test-all: test test-slow test-long test-package test-sanitize test-clang test-threads fuzz test-neon \
          test-rocm

test-sanitize:
	scripts/need build
	$(call build,$(BUILD)/sanitize,$(SANITIZE))
	export UBSAN_OPTIONS=halt_on_error=1:print_stacktrace=1; $(call ctest,$(BUILD)/sanitize,$(QUICK_CPU))

# blas_process ends twelve threads that each lead a team. In about one run of 200, a worker of
# LLVM 14's libomp then crashes inside libomp, as it does without Plait. GCC's trees run that test.
test-clang:
	scripts/need clang
	$(call build,$(BUILD)/clang,$(CLANG) $(call isa,avx2))
	$(call ctest,$(BUILD)/clang,$(QUICK_CPU) --exclude-regex 'baseline|blas_process')

test-threads:
	scripts/need clang
	$(call build,$(BUILD)/threads,$(THREADS),thread_tests)
	$(call ctest,$(BUILD)/threads,--label-regex '^threads$$')

fuzz:
	scripts/need clang
	JOBS=$(JOBS) tests/fuzz/run $(BUILD)/fuzz $(SECONDS)

test-neon:
	scripts/need neon
	$(call build,$(BUILD),,plaitc plait-dropins)
	$(call build,$(BUILD)/neon,$(CROSS))
	$(call ctest,$(BUILD)/neon,$(QUICK_CPU) --exclude-regex baseline)

test-rocm:
	$(call build,$(BUILD),,gpu_compile_hip)
	tests/gpu/newer-rocm $(BUILD)

lint:
	scripts/need lint
	$(call build,$(BUILD))
	scripts/lint $(BUILD) $(JOBS)

bench:
	$(call build,$(BUILD),,plait-bench)
	bench/fetch-peers $(BUILD)/peers
	$(BUILD)/bin/plait-bench --peers $(BUILD)/peers $(if $(DEVICE),--device $(DEVICE)) $(ARGS)

bench-functions:
	$(call build,$(BUILD),,plait)
	bench/fetch-peers $(BUILD)/peers numpy
	PATH=$(abspath $(BUILD))/peers/numpy/bin:$$PATH bench/functions.py $(BUILD)/lib/libplait.so $(ARGS)

bench-sundials:
	bench/fetch-peers $(BUILD)/peers sundials
	$(call build,$(BUILD)/sundials,$(SUNDIALS),plait-bench-heat)
	bench/sundials.py $(BUILD)/sundials/bin/plait-bench-heat $(ARGS)

bench-plots:
	$(MAKE) bench ARGS="--group sweep --out $(BUILD)/speed $(ARGS)"
	cp $(BUILD)/speed.svg $(BUILD)/speed-headline.svg docs/guide/

bench-compare:
	$(call build,$(BUILD),,plait-bench)
	bench/compare $(BUILD) "$(BASE)" $(ARGS)

check-gpu:
	scripts/check-gpu $(BUILD) $(DEVICE)

clean:
	cmake -E rm -rf $(BUILD)
