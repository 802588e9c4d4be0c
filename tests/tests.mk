# The part of the Makefile that builds and runs tests, examples, fuzz targets and benchmarks.

.PHONY: check check-ports test-programs examples bench bench-programs fuzz fuzzers

areas = $(if $(scheme),*,threads adapters)
not_tests = tests/support/% tests/ports/% tests/fuzz/% tests/bench/% $(if $(windows),,tests/windows/%)
all_tests := $(filter-out $(not_tests),$(call find,$(foreach area,$(areas),$(addprefix tests/$(area)/*.,c cc scm sh))))
TESTS = $(all_tests)
chosen_tests := $(filter $(all_tests),$(call find,$(TESTS) $(addsuffix /*,$(TESTS:/=))))
unknown_tests = $(strip $(foreach name,$(TESTS),$(if $(call find,$(name:/=)),,$(name))))

example_sources := $(call find,doc/examples/adapters/*-host.c $(if $(scheme),doc/examples/*.c doc/examples/*.cc))
adapter_sources := $(call find,doc/examples/adapters/*-adapter.c)
fixture_sources := $(filter-out $(not_tests),$(call find,$(areas:%=tests/%/fixtures/*.c)))
peer_sources := $(if $(scheme),$(call find,tests/bench/*-peer.c))
program_sources := $(filter %.c %.cc,$(all_tests)) $(example_sources) $(peer_sources)

# A source asks for more with a line such as /* pkg-config: libuv */ or /* link: -rdynamic */.
asked = $(shell sed -n 's|^/\* $1: \(.*\) \*/$$|\1|p' $(wildcard $(srcdir)/$2.c $(srcdir)/$2.cc))
asked_flags = $(foreach package,$(call asked,pkg-config,$2),$(shell $(PKG_CONFIG) $1 $(package)))
# Their headers are the system's, so that their warnings are not ours.
asked_cflags = $(patsubst -I%,-isystem %,$(call asked_flags,--cflags,$1))
export_all = $(if $(windows),-Wl$(comma)--export-all-symbols,-rdynamic)
asked_libs = $(patsubst -rdynamic,$(export_all),$(call asked,link,$1)) \
    $(addprefix -l,$(call asked,library,$1)) $(call asked_flags,--libs,$1)

# What lacks its packages is not built, and tests/support/run reports it as skipped.
test_environment = FOSTER_SOURCE='$(abs_srcdir)' FOSTER_BUILD='$(abs_builddir)' EXE='$(EXE)' \
    CC='$(CC)' CXX='$(CXX)' CPPFLAGS='$(CPPFLAGS)' CFLAGS='$(CFLAGS)' LDFLAGS='$(LDFLAGS)' \
    PKG_CONFIG='$(PKG_CONFIG)'
unbuildable := $(shell cd $(srcdir) && $(test_environment) \
    $(SHELL) tests/support/lacking $(program_sources) $(fixture_sources) | cut -d: -f1)
programs_of = $(addsuffix $(EXE),$(basename $(filter-out $(unbuildable),$(filter %.c %.cc,$1))))

programs = $(call programs_of,$(program_sources))
fixtures = $(patsubst %.c,%$(MODULE_SUFFIX),$(filter-out $(unbuildable),$(fixture_sources)))
program_objects = $(addsuffix .o,$(basename $(program_sources) $(adapter_sources)))
support_objects = tests/support/tap.o tests/support/system-$(if $(windows),windows,posix).o
measure_sources := tests/bench/instruments.c $(call find,tests/bench/measure*.c)
measure_objects = $(measure_sources:.c=.o)
test_objects = $(program_objects) $(support_objects) $(measure_objects)
test_products = $(programs) $(fixtures)

$(program_objects): own_cflags = $(call asked_cflags,$(basename $@))

# C++ is C++11, which foster.h serves, unless a source says /* standard: c++17 */.
cxx_standard = -std=$(or $(call asked,standard,$(basename $1)),c++11)
vpath %.cc $(srcdir)
%.o: %.cc generated/flags
	$(call say,CXX) $(CXX) $(call cxx_standard,$@) -pthread \
	    $(filter -Wall -Wextra -Werror,$(FOSTER_CFLAGS)) $(source_flags) $(CXXFLAGS) -MMD -MP -c -o $@ $<

# A program whose name begins with guile or ecl links that Lisp's adapter. Like a test of the thread
# library, it links that library alone. Any other Lisp's peer links no Foster.
peers = $(call programs_of,$(peer_sources))
named_for = $(foreach program,$(programs),$(if $(filter $1%,$(notdir $(program))),$(program)))
adapted = $(call named_for,guile) $(call named_for,ecl)
other_lisps = $(filter-out %/foster-peer$(EXE) $(adapted),$(peers))
$(call named_for,guile): doc/examples/adapters/guile-adapter.o
$(call named_for,ecl): doc/examples/adapters/ecl-adapter.o
$(peers): $(measure_objects)
$(call programs_of,$(all_tests)): $(support_objects)
$(filter-out $(other_lisps),$(programs)): libfoster-threads.la
$(filter-out $(other_lisps) $(adapted) tests/threads/%,$(programs)): libfoster.la
# A test that asks for the libraries' objects must not load the shared libraries too.
static_programs := $(call programs_of,$(shell cd $(srcdir) && \
    grep -l '^/\* link: .*libfoster-threads\.o' $(program_sources)))
# One that says /* internal */ gets libfoster's objects, whose names are not yet local.
internal_programs := $(call programs_of,$(shell cd $(srcdir) && \
    grep -l '^/\* internal \*/' $(program_sources)))
$(internal_programs): $(foster_objects) libfoster-threads.o
$(internal_programs): own_libs = $(foster_libs) $(GC_LIBS)
$(static_programs) $(internal_programs): link_in_place = $(CC) -pthread $(CFLAGS) $(LDFLAGS) -o $@ $(1:%.la=)
$(filter tests/threads/%,$(programs)) $(adapted): own_libs = $(GC_LIBS)
cxx_programs = $(call programs_of,$(filter %.cc,$(program_sources)))
$(programs): %$(EXE): %.o
	$(call say,LINK) $(call link_in_place,$(filter %.o,$^) $(filter %.la,$^)) \
	    $(call asked_libs,$*) $(own_libs) $(LIBS)

# A fixture is a shared object for its area's tests to load.
$(fixtures): %$(MODULE_SUFFIX): $(srcdir)/%.c generated/flags
	$(call say,CC) $(CC) $(filter-out -Wmissing-prototypes,$(FOSTER_CFLAGS)) $(source_flags) \
	    $(PIC_CFLAGS) $(call asked_cflags,$*) $(CFLAGS) $(LDFLAGS) -shared -o $@ $< \
	    $(call asked_libs,$*) $(LIBS)

# Scripts may run anything that is built, but those of the thread library need only that.
scripts = $(filter-out tests/threads/% tests/adapters/%,$(filter %.scm %.sh,$(chosen_tests)))
test-programs: $(call programs_of,$(chosen_tests)) \
    $(filter $(addsuffix %,$(dir $(chosen_tests))),$(fixtures)) \
    $(if $(scripts),foster$(EXE)) \
    $(if $(filter tests/host/%.sh tests/adapters/%.sh,$(chosen_tests)),examples)

examples: $(call programs_of,$(example_sources))

# Each test's TAP output stays in generated/tap/, for the table of ports and for CI.
JOBS = 2
check: test-programs
	$(if $(unknown_tests),$(error no test matches $(unknown_tests)))
	$(if $(chosen_tests),,$(error no test matches TESTS='$(TESTS)'))
	@cd $(srcdir) && $(test_environment) $(SHELL) tests/support/harness \
	    '$(abs_builddir)/generated/tap' $(if $(verbose),--verbose,--failures --comments) \
	    --jobs $(JOBS) --exec '$(SHELL) tests/support/run' $(chosen_tests)

check-ports: $(if $(scheme),build-aux/make-boot$(EXE))
	@$(test_environment) BOOT_MAKER='$(abspath $<)' \
	    JOBS=$(JOBS) TESTS='$(if $(filter-out file,$(origin TESTS)),$(TESTS))' \
	    $(SHELL) $(srcdir)/tests/ports/run.sh $(PORTS)

# A Lisp that cannot be embedded loads the measuring code instead.
bench_libraries = tests/bench/measure.so tests/bench/ffi-library.so
bench_helpers = $(bench_libraries) tests/bench/start-up$(EXE) tests/bench/peak-memory$(EXE)
test_products += $(bench_helpers)
tests/bench/measure.so: $(addprefix $(srcdir)/,$(measure_sources) $(call find,tests/bench/*.h))
tests/bench/ffi-library.so: $(srcdir)/tests/bench/ffi/library.c $(srcdir)/tests/bench/ffi/library.h
$(bench_libraries): own_cflags = $(PIC_CFLAGS) -shared
tests/bench/start-up$(EXE): $(srcdir)/tests/bench/start-up.c
tests/bench/peak-memory$(EXE): $(srcdir)/tests/bench/peak-memory.c
$(bench_helpers):
	$(call say,CC) $(CC) $(FOSTER_CFLAGS) $(source_flags) $(CFLAGS) $(LDFLAGS) -o $@ $(filter %.c,$^)

bench-programs: $(peers) $(bench_helpers) foster$(EXE)

bench: bench-programs
	@cd $(srcdir) && $(test_environment) $(SHELL) tests/bench/run

## Fuzzing. A target is linked with the libraries' objects, so that it can use their internals.

FUZZ_CC = $(firstword $(shell command -v clang-19) clang)
FUZZ_SECONDS = 30
FUZZ = $(notdir $(basename $(fuzz_sources)))
fuzz_sources := $(call find,tests/fuzz/*.c)
fuzzers = $(fuzz_sources:.c=$(EXE))
test_objects += $(fuzz_sources:.c=.o)
test_products += $(fuzzers)

$(fuzzers): %$(EXE): %.o $(threads_objects) $(foster_objects)
	$(call say,LINK) $(CC) -pthread $(CFLAGS) -fsanitize=fuzzer $(LDFLAGS) -o $@ $^ \
	    $(foster_libs) $(GC_LIBS) $(LIBS)

fuzzers: $(fuzzers)

fuzzing/Makefile:
	$(MKDIR_P) fuzzing && cd fuzzing && $(abs_srcdir)/configure --quiet CC='$(FUZZ_CC)' \
	    CFLAGS='-g -O1 -fsanitize=fuzzer-no-link,address,undefined -fno-sanitize-recover=all'

fuzz: fuzzing/Makefile
	$(MAKE) -C fuzzing $(FUZZ:%=tests/fuzz/%$(EXE))
	cd fuzzing && for target in $(FUZZ); do \
	    $(MKDIR_P) corpus/$$target && ASAN_OPTIONS=detect_stack_use_after_return=0 \
	    tests/fuzz/$$target -max_total_time=$(FUZZ_SECONDS) -timeout=20 corpus/$$target \
	        $$(ls -d $(abs_srcdir)/tests/fuzz/$$target/ 2>/dev/null) || exit; \
	done
