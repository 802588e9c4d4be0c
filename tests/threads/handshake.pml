/* A model, for spin, of threads/safepoint/handshake.c, bdwgc/access.c, bdwgc/gate.c,
 * inspect/hold-others.c and the collector/ folder, while the library is bdwgc's only user. Each
 * thread enters, does one thing and leaves, for ever or until it ends. The time limits on the waits
 * for a pending collection and at the gate are left out, so no deadlock here is hidden by a
 * timeout. Each collection stops all threads throughout; marking.pml models one that lets light
 * code run.
 *
 * A store to `managed` on the fast path may linger in its processor's store buffer, until a fence
 * or the stopper's barrier drains it. Each of NO_BARRIER, NO_RECHECK, NO_DISABLE, NO_ACCESS_LOCK
 * and NO_WAKE plants one fault. */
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

bool access_lock, bdwgc_lock, disabled, marking;
bool gate_closed;
byte inside_gate;
byte holder = NOBODY;

bool schedule_lock, pending, collecting, newly_bound, woken;
byte inhibitors;
bool unserved[THREADS]; /* it has waited since before the latest collection ended */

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
#ifndef NO_ACCESS_LOCK
    acquire(access_lock);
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
#ifndef NO_ACCESS_LOCK
    access_lock = false
#endif
}

inline run_collection() {
    atomic { collecting = true; newly_bound = false; schedule_lock = false }
    gate_closed = true;
    inside_gate == 0;
    try_to_collect();
    gate_closed = false;
    acquire(schedule_lock);
    atomic {
        collecting = false;
        if
        :: ran || !newly_bound ->
            pending = false;
            for (i : 0 .. THREADS - 1) { unserved[i] = false }
        :: else
        fi;
        ran = false;
        i = 0
    }
}

inline await(condition) {
    schedule_lock = false;
    atomic { !schedule_lock && (condition) -> schedule_lock = true }
}

/* Makes a collection pending, and waits for it, or until `or_else`. */
inline await_collection(or_else) {
    atomic { pending = true; unserved[_pid] = true; woken = woken || inhibitors == 0 }
    await(!unserved[_pid] || (or_else));
    unserved[_pid] = false
}

inline await_turn() {
    acquire(schedule_lock);
    if
    :: pending || inhibitors > 0 -> await_collection(false) /* one is due, or has just come due */
    :: !pending
    fi;
    schedule_lock = false
}

inline bind() {
    acquire(schedule_lock);
#ifndef NO_DISABLE
    atomic { !bdwgc_lock -> disabled = true }
#endif
    atomic { newly_bound = collecting; inhibitors++; inhibiting++; schedule_lock = false }
}

inline unbind() {
    acquire(schedule_lock);
    atomic { inhibitors--; inhibiting-- }
    if
    :: inhibitors == 0 ->
        atomic { !bdwgc_lock -> disabled = false }
#ifndef NO_WAKE
        woken = true
#endif
    :: else
    fi;
    schedule_lock = false
}

inline refill() {
    leave();
    atomic { !gate_closed -> inside_gate++ }
    acquire(access_lock);
    known++;
    known--;
    atomic { access_lock = false; inside_gate-- }
    enter()
}

bool thread_list_lock;

active [THREADS] proctype thread() {
    byte i;
    do
    :: enter(); refill(); leave()
    :: acquire(schedule_lock); await_collection(inhibitors > 0); schedule_lock = false /* keeps the pace */
    :: acquire(schedule_lock); await_collection(false); schedule_lock = false       /* collects */
    :: await_turn(); /* is adopted */
        acquire(access_lock); known++; bind(); access_lock = false;
        enter(); refill(); leave();
        acquire(access_lock); unbind(); known--; access_lock = false
    :: acquire(thread_list_lock);
        bind();
        stop(HOLD, _pid);
        atomic { holder = _pid; assert(running == 0) }
        enter(); leave();
        holder = NOBODY;
        resume(HOLD);
        unbind();
        thread_list_lock = false
    :: break
    od
}

active proctype collector() {
    byte i;
    bool ran;
end:
    do
    :: atomic { woken && !schedule_lock -> schedule_lock = true; woken = false }
        do
        :: pending && inhibitors == 0 -> run_collection()
        :: else -> break
        od;
        schedule_lock = false
    od
}
