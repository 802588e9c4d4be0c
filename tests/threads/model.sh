#!/bin/sh
# spin tries every interleaving of handshake.pml. MODEL_THREADS=3 takes far longer.
. tests/support/tap.sh

# shellcheck disable=SC2317 # it is called through run
verify() (
    cd "$TEST_TMPDIR" && cp "$FOSTER_SOURCE/tests/threads/handshake.pml" . &&
        spin -a -DTHREADS="${MODEL_THREADS:-2}" "$@" handshake.pml &&
        cc -w -DSAFETY -DCOLLAPSE -o pan pan.c && ./pan -n -m500000 -w20
)

if ! command -v spin >/dev/null; then
    tap_skip 'the model is checked' 'spin is missing'
    tap_done
fi

run verify
tap_contains 'no deadlock, and no thread managed while marking or held' 'errors: 0' "$out"
tap_is 'the search was complete' '' "$(echo "$out" | grep -E 'too small|not completed')"
run verify -DNO_BARRIER
tap_contains 'without the barrier, the model finds a managed thread' 'assertion violated' "$out"
run verify -DNO_RECHECK
tap_contains 'without a second look after a wait, it finds one too' 'assertion violated' "$out"
run verify -DNO_DISABLE
tap_contains 'without GC_disable, it finds a collection under GC-inhibit' 'assertion violated' "$out"
run verify -DNO_ACCESS_LOCK
tap_contains 'without the access lock, it finds a thread that would be signalled' 'assertion violated' "$out"
run verify -DNO_WAKE
tap_contains 'if the last inhibitor does not wake the collector, it finds a deadlock' 'pan:1: invalid end state' "$out"
tap_done
