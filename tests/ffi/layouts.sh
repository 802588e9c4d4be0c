#!/bin/sh
# Foster and the C compiler agree on generated structs, with bit-fields, packing and alignments: on
# their sizes and offsets, and on the bits that each bit-field has.
# CC and TEST_WRAPPER are commands with their arguments.
# shellcheck disable=SC2086,SC2154
. tests/support/tap.sh

program=tests/ffi/programs/layouts.scm
source=$TEST_TMPDIR/layouts.c

"$FOSTER" -I tests $program c >"$source"
tap_ok "the generated program compiles" $CC -w -o "$TEST_TMPDIR/layouts$EXE" "$source"
${TEST_WRAPPER-} "$TEST_TMPDIR/layouts$EXE" | tr -d '\r' >"$TEST_TMPDIR/wanted"
"$FOSTER" -I tests $program facts >"$TEST_TMPDIR/got"
tap_is "it describes each struct" 400 "$(grep -c size "$TEST_TMPDIR/wanted")"

differing=$(diff "$TEST_TMPDIR/wanted" "$TEST_TMPDIR/got" | head -n 8)
first=$(echo "$differing" | sed -n 's/^< \(s[0-9]*\).*/\1/p' | head -n 1)
tap_is "Foster describes each alike" "" "$differing$(grep -B1 " $first {" "$source" | head -n 2)"
tap_done
