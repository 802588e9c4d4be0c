#!/bin/sh
# The gdb extension, in real gdb: on a live process, a core file and stripped libraries.
# command: gdb
# posix: ptrace
# seconds: 300
. tests/support/tap.sh

if [ -n "${TEST_WRAPPER-}" ] || ! gdb -nx -batch -ex 'python import gdb' 2>/dev/null; then
    tap_skip "gdb" "it needs a gdb with Python, and a program that runs natively" && tap_done
fi

export WRITTEN="$TEST_TMPDIR/written" PYTHONDONTWRITEBYTECODE=1

# debug GDB-ARGUMENT...: reports the claims that the scripts among them make.
debug() {
    gdb -nx -batch -iex 'set debuginfod enabled off' -ex 'source gdb/foster-gdb.py' \
        -ex 'python sys.path.insert(0, "tests/gdb/programs")' \
        -ex 'handle SIGPWR SIGXCPU SIGSYS nostop noprint' -ex 'set print thread-events off' \
        "$@" "$FOSTER" >"$TEST_TMPDIR/log" 2>&1
    grep '^claim ' "$TEST_TMPDIR/log" >"$TEST_TMPDIR/claims"
    while read -r _ failed text; do
        tap_report "${text%% ::*}" "$failed" "${text#* ::}"
    done <"$TEST_TMPDIR/claims"
    sed -n 's/^note /# /p' "$TEST_TMPDIR/log"
    test -s "$TEST_TMPDIR/claims" && ! grep -q '^Traceback\|Python Exception' "$TEST_TMPDIR/log"
    tap_report "the script ran to its end" $? "$(tail -n 30 "$TEST_TMPDIR/log")"
}

park="run -I tests tests/gdb/programs/parked.scm >$WRITTEN"
look='source tests/gdb/programs/look.py'

case $CFLAGS in
*-fsanitize*)
    HOW=live debug -ex "$park" -ex "$look"
    tap_skip "a core file" "a sanitizer maps terabytes"
    ;;
*)
    HOW=live debug -ex 'set environment MALLOC_ARENA_MAX=1' -ex "$park" -ex "$look" \
        -ex "generate-core-file $TEST_TMPDIR/core"
    HOW=core debug -ex "core-file $TEST_TMPDIR/core" -ex "$look"
    ;;
esac

if cp "$FOSTER_BUILD"/.libs/libfoster*.so.? "$TEST_TMPDIR" 2>/dev/null; then
    strip "$TEST_TMPDIR"/*.so.?
    HOW=stripped debug -ex "set environment LD_LIBRARY_PATH=$TEST_TMPDIR" -ex "$park" -ex "$look" \
        -ex 'info sharedlibrary'
    tap_contains "those were the stripped libraries" "$TEST_TMPDIR/libfoster.so" "$(cat "$TEST_TMPDIR/log")"
else
    tap_skip "stripped libraries" "this build has no shared ones"
fi

# Where the interpreter's variables lie in registers, they must be found with no debug information.
rm -f "$TEST_TMPDIR"/*.so.?
case $CFLAGS in
*-O[123s]*)
    cp "$FOSTER_BUILD"/.libs/libfoster*.so.? "$TEST_TMPDIR" 2>/dev/null &&
        strip --strip-debug "$TEST_TMPDIR"/*.so.?
    ;;
esac
for native in no yes; do
    FOSTER_OPTIONS=${FOSTER_OPTIONS-},native=$native debug \
        -ex "set environment LD_LIBRARY_PATH=$TEST_TMPDIR" \
        -ex 'run -I tests tests/gdb/programs/busy.scm' -ex 'source tests/gdb/programs/stops.py'
done

run gdb -nx -batch -ex 'source gdb/foster-gdb.py' -ex 'foster threads' -ex 'foster backtrace 1 2' \
    -ex starti -ex 'foster threads' "$(command -v sh)"
tap_contains "with no process, it says so" "There is no process" "$err"
tap_contains "as it does of a process without Foster" "The process has no Foster" "$err"
tap_contains "and of a bad argument" 'got "1 2"' "$err"

tap_done
