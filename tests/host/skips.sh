#!/bin/sh
# `make check` ends with the skips and their reasons, and CI fails on one that it does not expect.
. tests/support/tap.sh

mkdir -p "$TEST_TMPDIR/tests/area" && cp -R tests/support "$TEST_TMPDIR/tests" &&
    cd "$TEST_TMPDIR" || exit

# write_test NAME LINE...
write_test() {
    name=$1
    shift
    printf '%s\n' '. tests/support/tap.sh' "$@" tap_done >"tests/area/$name.sh"
}
write_test passes 'tap_ok "a filter skips far" true'
write_test fails 'tap_ok "it holds" false'
write_test lacks '# command: no-such-program' 'tap_ok "it holds" false'
write_test partly 'tap_ok "it holds" true' 'tap_skip "it flies" "no wings (yet)"'
cat >tests/area/partly.scm <<'END'
(import (scheme base) (support tap))
(test-assert "a claim may say # SKIP" #t)
(test-skip "it swims" "no fins")
(test-end)
END

# check TEST...: runs them as `make check` does, and sets $summary to what follows prove's result.
check() {
    run sh tests/support/harness reports --jobs 2 --exec 'sh tests/support/run' "$@"
    summary=$(printf '%s\n' "$out" | sed '1,/^Result: /d; /^$/d')
}

# judge RUN LIST-LINE...: compares the latest check's skips with that list, as CI does.
judge() {
    name=$1
    shift
    printf '%s\n' "$@" >list
    run sh "$FOSTER_SOURCE/.ci/unexpected-skips" list "$name" reports
}

whole='tests/area/lacks.sh (needs no-such-program)'
swims='tests/area/partly.scm: it swims (no fins)'
flies='tests/area/partly.sh: it flies (no wings (yet))'

check tests/area/pa* tests/area/lacks.sh
tap_is "a run with skips passes" 0 "$status"
tap_is "and ends with the test, claim and reason of each" "Skipped:
  $whole
  $swims
  $flies" "$summary"

judge plain '# A comment.' '[*]' "$whole" '' '[other plain]' "$swims" "$flies"
tap_is "CI accepts the skips that it expects" "0 " "$status $out"
judge plain '[plain]' "$whole" "$swims" "$flies" 'tests/area/passes.sh (needs spin)'
tap_is "an expected skip need not happen" "0 " "$status $out"
judge plain '[plain]' "$swims" "$flies"
tap_is "an unexpected skip fails, and is named" "1 [plain]
$whole" "$status $out"
judge plain '[plain]' "$swims" "$flies" "$out"
tap_is "in the list's own format" "0 " "$status $out"
judge plain '[plain]' "$whole" "$swims" '[plainer explain]' "$flies"
tap_is "another run's entry does not allow it" "1 [plain]
$flies" "$status $out"
judge plain '[plain]' "$whole" "$swims" 'tests/area/partly.sh: it flies (no wind)'
tap_is "nor does one with another reason" "1 [plain]
$flies" "$status $out"
judge plain '[plain]' 'tests/area/lacks.sh: * (needs no-such-program)' \
    'tests/area/partly.scm: * (no fins)' 'tests/area/partly.sh: * (no fins)'
tap_is "a star allows any claim with that reason, but not the whole test" "1 [plain]
$whole
$flies" "$status $out"

check tests/area/fails.sh tests/area/partly.sh
tap_is "a run that fails still fails, and lists its skips" "1 Skipped:
  $flies" "$status $summary"

check tests/area/passes.sh
tap_is "a run with no skips says so" "0 Nothing was skipped." "$status $summary"
judge plain
tap_is "and needs no entry" "0 " "$status $out"

rm -r reports/*
judge plain
tap_is "CI fails a run that left no reports" 1 "$status"
tap_done
