#!/bin/sh
# The lint of includes passes a source that keeps to the order of folders, and refuses each way of
# breaking it.
. tests/support/tap.sh

checker=$PWD/build-aux/check-floors
cd "$TEST_TMPDIR" || exit

# check SOURCE INCLUDE
check() {
    mkdir -p "$(dirname "$1")"
    echo "#include $2" >"$1"
    run sh "$checker" "$1" /dev/null
}

# refuses CLAIM SOURCE INCLUDE REASON
refuses() {
    check "$2" "$3"
    tap_is "$1 is refused" 1 "$status"
    tap_contains "and the reason is given" "$4" "$err"
}

check runtime/vm/run/a.c '"runtime/vm/stack/frame.h"'
tap_is "a header from an earlier folder passes" "0 " "$status $err"
check runtime/vm/run/a.c '<foster/threads-inline.h>'
tap_is "so does an installed header of the thread library" "0 " "$status $err"

refuses "a later folder of the VM" runtime/vm/stack/a.c '"runtime/vm/run/step.h"' "lies above it"
refuses "a later folder of the thread library" threads/base/a.c '"threads/adopt/fork.h"' \
    "lies above it"
refuses "a private header of the thread library" ffi/call/a.c '"threads/base/record.h"' "private"
refuses "the same in angle brackets" ffi/call/a.c '<threads/base/record.h>' "private"
refuses "gc.h above the thread library" runtime/value/a.c '<gc/gc.h>' "thread library alone"
refuses "a folder that the order lacks" runtime/vm/a.c '"runtime/value/value.h"' "no place"
tap_done
