# The part of the Makefile that lints. `make lint FILES='runtime/vm'` takes only those files.

.PHONY: lint lint-floors lint-format lint-tidy lint-shell lint-python

FILES = %
linted = $(filter $(FILES) $(addsuffix /%,$(FILES:/=)) $(call find,$(FILES)),$(project_files))
# The files of other systems cannot be compiled here, nor can those whose packages are missing.
tidied = $(filter-out $(filter-out $(threads_sources) $(foster_sources) $(command_sources), \
    $(os_candidates)) tests/windows/% %-windows.c $(unbuildable),$(filter %.c %.cc,$(linted)))

lint: lint-floors lint-format lint-shell lint-python lint-tidy

lint-floors:
	@cd $(srcdir) && $(SHELL) build-aux/check-floors \
	    $(filter-out tests/% doc/% build-aux/%,$(filter %.c %.h,$(project_files)))

lint-format:
	@cd $(srcdir) && clang-format --dry-run --Werror /dev/null $(filter %.c %.cc %.h %.hpp,$(linted))

lint-shell:
	@cd $(srcdir) && shellcheck --shell=sh --external-sources /dev/null \
	    $(filter %.sh,$(linted)) $$(grep -l '^#!/bin/sh' /dev/null $(filter-out %.sh,$(linted)))

# mypy takes the extension whole.
python = $(filter %.py,$(linted))
lint-python:
	@cd $(srcdir) && $(if $(python),black --quiet --line-length 100 --diff --check $(python) && \
	    pyflakes3 $(python) && mypy --config-file gdb/mypy.ini,:)

lint-tidy:
	@$(MAKE) --silent --keep-going $(addprefix --,$(filter output-sync,$(.FEATURES))) \
	    $(tidied:%=tidy/%) FORCE

# The analyser's own budget of paths for each function would take minutes for a single file.
tidy/%: FORCE
	@clang-tidy --quiet $(srcdir)/$* -- -fno-caret-diagnostics $(source_flags) \
	    -Xclang -analyzer-config -Xclang max-nodes=10000 \
	    $(if $(filter %.cc,$*),$(call cxx_standard,$*),$(FOSTER_CFLAGS)) \
	    $(call asked_cflags,$(basename $*)) $(if $(findstring /fixtures/,$*),-Wno-missing-prototypes)
