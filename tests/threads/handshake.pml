/* A model of threads/safepoint/handshake.c, collector.c, door.c and hold.c, for spin, while the library is
 * bdwgc's only user. Each thread enters, does one thing and leaves, for ever or until it ends. The
 * patience that bounds a wait at the gate is left out, so no deadlock here is hidden by a timeout.
 *
 * A store to `managed` on the fast path may linger in its processor's store buffer, until a fence
 * or the stopper's barrier drains it. Each of NO_BARRIER, NO_RECHECK, NO_DISABLE, NO_DOOR and
 * NO_WAKE plants one fault. */
#ifndef THREADS
#define THREADS 2
#endif
#define COLLECT 1
#define HOLD 2
#define NOBODY 255

bool managed[THREADS];  /* as other threads see it */
bool buffered[THREADS]; /* a store of true that they do not see yet */
byte request[THREADS];
byte running;           /* the threads that truly use the heap */
byte inhibiting;        /* and those that truly rely on GC-inhibit */
byte known;             /* those that are registered or fetching, which no collection may meet */

bool door, bdwgc_lock, disabled, marking;
byte holder = NOBODY;

bool gate_lock, shut, collecting, admitted, woken;
byte holders;
bool unserved[THREADS]; /* it has waited at the gate since before the latest collection ended */

inline acquire(lock) {
    atomic { !lock -> lock = true }
}

inline enter() {
    buffered[_pid] = true;
    if
    :: request[_pid] == 0
    :: else ->
        atomic { managed[_pid] = true; buffered[_pid] = false }
        do
        :: request[_pid] == 0 -> break
        :: else ->
            managed[_pid] = false;
            request[_pid] == 0;
            managed[_pid] = true;
#ifdef NO_RECHECK
            break
#endif
        od
    fi;
    atomic { running++; assert(!marking && (holder == NOBODY || holder == _pid)) }
}

inline leave() {
    atomic { running--; managed[_pid] = false; buffered[_pid] = false }
}

inline stop(reason, spared) {
    for (i : 0 .. THREADS - 1) {
        request[i] = request[i] | (i == spared -> 0 : reason)
    }
#ifndef NO_BARRIER
    atomic {
        for (i : 0 .. THREADS - 1) {
            managed[i] = managed[i] || buffered[i];
            buffered[i] = false
        }
    }
#endif
    for (i : 0 .. THREADS - 1) {
        !managed[i]
    }
    i = 0
}

inline resume(reason) {
    for (i : 0 .. THREADS - 1) {
        request[i] = request[i] & ~reason
    }
    i = 0
}

inline try_to_collect() {
#ifndef NO_DOOR
    acquire(door);
#endif
    acquire(bdwgc_lock);
    if
    :: disabled -> ran = false
    :: else ->
        stop(COLLECT, NOBODY);
        atomic { marking = true; assert(running == 0 && inhibiting == 0 && known == 0) }
        marking = false;
        resume(COLLECT);
        ran = true
    fi;
    bdwgc_lock = false;
#ifndef NO_DOOR
    door = false
#endif
}

inline run_collection() {
    atomic { collecting = true; admitted = false; gate_lock = false }
    try_to_collect();
    acquire(gate_lock);
    atomic {
        collecting = false;
        if
        :: ran || !admitted ->
            shut = false;
            for (i : 0 .. THREADS - 1) { unserved[i] = false }
        :: else
        fi;
        ran = false;
        i = 0
    }
}

inline await(condition) {
    gate_lock = false;
    atomic { !gate_lock && (condition) -> gate_lock = true }
}

/* Shuts the gate, and waits for a collection, or until `or_else`. */
inline await_collection(or_else) {
    atomic { shut = true; unserved[_pid] = true; woken = woken || holders == 0 }
    await(!unserved[_pid] || (or_else));
    unserved[_pid] = false
}

inline await_turn() {
    acquire(gate_lock);
    if
    :: shut || holders > 0 -> await_collection(false) /* one is due, or has just come due */
    :: !shut
    fi;
    gate_lock = false
}

inline bind() {
    acquire(gate_lock);
#ifndef NO_DISABLE
    atomic { !bdwgc_lock -> disabled = true }
#endif
    atomic { admitted = collecting; holders++; inhibiting++; gate_lock = false }
}

inline unbind() {
    acquire(gate_lock);
    atomic { holders--; inhibiting-- }
    if
    :: holders == 0 ->
        atomic { !bdwgc_lock -> disabled = false }
#ifndef NO_WAKE
        woken = true
#endif
    :: else
    fi;
    gate_lock = false
}

inline refill() {
    leave();
    acquire(door);
    known++;
    known--;
    door = false;
    enter()
}

bool roster_lock;

active [THREADS] proctype thread() {
    byte i;
    do
    :: enter(); refill(); leave()
    :: acquire(gate_lock); await_collection(holders > 0); gate_lock = false /* keeps the pace */
    :: acquire(gate_lock); await_collection(false); gate_lock = false       /* collects */
    :: await_turn(); /* is adopted */
        acquire(door); known++; bind(); door = false;
        enter(); refill(); leave();
        acquire(door); unbind(); known--; door = false
    :: acquire(roster_lock);
        bind();
        stop(HOLD, _pid);
        atomic { holder = _pid; assert(running == 0) }
        enter(); leave();
        holder = NOBODY;
        resume(HOLD);
        unbind();
        roster_lock = false
    :: break
    od
}

active proctype collector() {
    byte i;
    bool ran;
end:
    do
    :: atomic { woken && !gate_lock -> gate_lock = true; woken = false }
        do
        :: shut && holders == 0 -> run_collection()
        :: else -> break
        od;
        gate_lock = false
    od
}
