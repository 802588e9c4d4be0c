#!/bin/sh
# Foster and the C compiler agree on how generated signatures are passed: in both directions, and both
# through libffi and in machine code.
# CC is a command with its arguments.
# shellcheck disable=SC2086,SC2154
. tests/support/tap.sh

program=tests/ffi/programs/signatures.scm
library=$TEST_TMPDIR/signatures

# check OPTIONS WARM-UP
check() {
    run env FOSTER_OPTIONS="${FOSTER_OPTIONS-},$1" "$FOSTER" -I tests $program "$library.so" "$2"
    tap_is "with $1, each signature is right as a call, and as a callback on a fresh thread" \
        "420 right as calls
420 right as callbacks" "$out$err"
}

"$FOSTER" -I tests $program >"$library.c"
tap_ok "the generated library compiles" $CC -w -shared -fPIC -pthread -o "$library.so" "$library.c"
check native=no 3
check native=always 45
tap_done
