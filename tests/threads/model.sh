#!/bin/sh
# spin tries every interleaving of handshake.pml and marking.pml, and then finds each fault that a
# macro plants in them. MODEL_THREADS=3 takes far longer.
. tests/support/tap.sh

# verify MODEL MACRO...
# shellcheck disable=SC2317 # it is called through run
verify() (
    model=$1.pml
    shift
    cd "$TEST_TMPDIR" && cp "$FOSTER_SOURCE/tests/threads/$model" . && spin -a "$@" "$model" &&
        cc -w -DSAFETY -DCOLLAPSE -o pan pan.c && ./pan -n -m500000 -w22
)

# holds CLAIM MODEL MACRO...
holds() {
    claim=$1
    shift
    run verify "$@"
    tap_contains "$claim" 'errors: 0' "$out"
    tap_is 'the search was complete' '' "$(echo "$out" | grep -E 'too small|not completed')"
}

# finds ERROR MODEL FAULT CLAIM
finds() {
    case $2 in
    handshake) run verify "$2" -DTHREADS="$threads" "-D$3" ;;
    marking) run verify "$2" -DTHREADS=1 -DSTEPS=4 "-D$3" ;;
    esac
    tap_contains "$4" "pan:1: $1" "$out"
}

if ! command -v spin >/dev/null; then
    tap_skip 'the model is checked' 'spin is missing'
    tap_done
fi

threads=${MODEL_THREADS:-2}
violation='assertion violated'
deadlock='invalid end state'

holds 'no deadlock, and no thread managed while marking or held' handshake -DTHREADS="$threads"
finds "$violation" handshake NO_BARRIER 'without the barrier, the model finds a managed thread'
finds "$violation" handshake NO_RECHECK 'without a second look after a wait, it finds one too'
finds "$violation" handshake NO_DISABLE 'without GC_disable, it finds a collection under GC-inhibit'
finds "$violation" handshake NO_ACCESS_LOCK \
    'without the access lock, it finds a thread that would be signalled'
finds "$deadlock" handshake NO_WAKE \
    'if the last inhibitor does not wake the collector, it finds a deadlock'

holds 'concurrent marking frees nothing reachable, runs only light code, and does not deadlock' \
    marking -DTHREADS="$threads"
holds 'that is also so when one thread takes more steps' marking -DTHREADS=1 -DSTEPS=4
finds "$violation" marking NO_FENCE 'the first pause needs the process-wide fence'
finds "$violation" marking NO_BARRIER 'a store must log the old pointer'
finds "$violation" marking NO_SECOND_HANDSHAKE 'marking must end with the threads stopped'
finds "$violation" marking NO_LAST_TRACE 'the logs must be traced in that pause'
finds "$violation" marking NO_WEAK_LOG 'a weak read must log its target'
finds "$violation" marking NO_WEAK_WAIT 'a weak read must wait while links are cleared'
finds "$violation" marking NO_ONLY_LIGHT 'other code must not resume with light code'
finds "$violation" marking NO_END_LIGHT_WAIT 'code that stops being light must wait'
finds "$violation" marking NO_RESERVE_MARK 'the reserve must be marked'
finds "$violation" marking NO_LEFTOVER_MARK 'so must what is left of its early part'
finds "$violation" marking NO_BATCH_DROP "the snapshot must drop the threads' batches"
finds "$deadlock" marking NO_GATE_WAKE 'a thread that waits for memory must be woken'
finds "$deadlock" marking PAUSE_WHILE_CLEARING 'no pause may come while weak reads wait'
tap_done
