#!/bin/sh
# Scheme fills SDL's audio buffers, and the example reports on them beside a callback in C. How many
# were late depends on the machine, so it is claimed only of a callback that is made to be slow.
# pkg-config: sdl2
. tests/support/tap.sh

# figure CALLBACK COLUMN
figure() {
    printf '%s\n' "$out" | awk -v name="$1" -v column="$2" '$1 == name { print $column }'
}

run example audio doc/examples/audio.scm 0.3 4
tap_is "the host ends well, and no callback fails" "0: " "$status: $err"
tap_is "it prints a row for each callback" "Buffers of N ms, while the main thread churns N MB:
callback late filled with sound longest delay collections
Scheme N N N N.N ms N
C N N N N.N ms N" "$(printf '%s\n' "$out" | sed 's/[0-9][0-9]*/N/g' | tr -s ' ')"
tap_ok "Scheme puts sound in the buffers" test "$(figure Scheme 4)" -gt 0
tap_is "C puts sound in each of its own" "$(figure C 3)" "$(figure C 4)"

{
    cat doc/examples/audio.scm
    echo '(import (srfi 18)) (define (fill-buffer! samples count) (thread-sleep! 0.011))'
} >"$TEST_TMPDIR/asleep.scm"
run example audio "$TEST_TMPDIR/asleep.scm" 0.1 1
tap_is "the sound comes from fill-buffer! alone" "0: 0" "$status: $(figure Scheme 4)"
tap_ok "a call of over 10 ms makes two buffers late" \
    test "$(figure Scheme 2)" -ge $((2 * $(figure Scheme 3)))

run example audio doc/examples/audio.scm soon
tap_is "a duration must be a number" "2: Usage: audio PROGRAM SECONDS [MEGABYTES]" "$status: $err"

tap_done
