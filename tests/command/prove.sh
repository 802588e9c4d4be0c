#!/bin/sh
# prove runs a plain SRFI 64 program, and the program's exit status tells of a failure.
. tests/support/tap.sh

cd "$TEST_TMPDIR" || exit

# tests/srfi/64.scm runs the same code under stress, in one process rather than a dozen.
unset FOSTER_OPTIONS
# Or the inner prove would file its reports among those of this suite.
unset PERL_TEST_HARNESS_DUMP_TAP

# suite FORMS: runs them as a program.
suite() {
    printf '%s\n' '(import (scheme base) (scheme process-context) (scheme write) (srfi 64))' "$1" \
        >t.scm
    run "$FOSTER" t.scm
}

# judged CLAIM VERDICT STATUS FORMS: the output is kept in the folder VERDICT, for prove to read.
mkdir PASS FAIL
judged() {
    suite "$4"
    printf '%s\n' "$out" >"$2/$1"
    tap_is "$1: the exit status" "$3" "$status"
}

good='(test-begin "good") (test-eqv 2 (+ 1 1)) (test-end "good")'
bad='(test-group "bad" (test-equal "# TODO" 3 (+ 1 1)))'

judged "several groups have one plan" PASS 0 "$good $good (test-runner-current #f) $good"
tap_ok "prove itself can run the program" prove --norc --exec "$FOSTER" t.scm

judged "a failure in any group counts" FAIL 1 "$bad $good (display \"the end\")"
tap_contains "what follows test-end runs" "the end" "$out"
tap_contains "a failure has its place" "at: t.scm:2" "$out"

judged "skips and expected failures pass" PASS 0 \
    '(test-group "g" (test-skip 1) (test-assert #f) (test-expect-fail 1) (test-assert #f))'
judged "a test's own output does no harm" PASS 0 '(test-group "g"
    (test-assert (display "unfinished"))
    (parameterize ((current-output-port (open-output-string))) (test-assert #t)))'
judged "a count may take in nested tests" PASS 0 \
    '(test-begin "a" 2) (test-group "b" (test-assert 1) (test-assert 2)) (test-end)'
judged "a wrong count fails" FAIL 1 '(test-begin "a" 2) (test-assert 1) (test-end)'
judged "so does a wrong name" FAIL 1 '(test-begin "a") (test-assert 1) (test-end "b")'
judged "and an exit inside a group" FAIL 0 '(test-begin "a") (test-assert 1) (exit)'

leave='(exit (+ 10 (test-runner-fail-count (test-runner-get))))'
judged "an exit after test-end leaves the plan, and has its own status" PASS 10 "$good $leave"
judged "the runner then has every group's failures" FAIL 11 "$bad $good $leave"

suite '(test-group "g" (test-assert (error "two\nok lines" "x")))'
tap_contains "an error is told in comments" '# ok lines "x" (t.scm:2)' "$out"
tap_is "no log is written" "FAIL PASS stderr t.scm" "$(echo *)"

run "$FOSTER" -e "(import (srfi 64)) $bad (display \"after\")"
tap_contains "outside a program the plan is at test-end, and nothing exits" "1..1
after 0" "$out $status"

run prove --norc --exec cat PASS/* FAIL/*
tap_is "prove passes those that should pass, and no other" "$(printf '%s\n' PASS/*)" \
    "$(printf '%s\n' "$out" | sed -n 's/ \.\.* ok$//p')"

tap_done
