/* A model, for spin, of one concurrent collection: threads/collector/concurrent.c, with the barrier
 * and the reserve of threads/heap/. Threads enter as light code or as other code, and work on a
 * tiny heap until they choose to end. handshake.pml models how a collection comes to be run.
 *
 * As in that model, a store to `managed` on the fast path may linger in its processor's store
 * buffer, until a fence or the stopper's process-wide fence drains it.
 *
 * Each of these macros plants one fault:
 *
 *   NO_FENCE             the stopper makes no process-wide fence
 *   NO_BARRIER           a store does not log the old pointer
 *   NO_SECOND_HANDSHAKE  the logs are traced for the last time while threads run
 *   NO_LAST_TRACE        the logs are not traced during the second pause
 *   NO_WEAK_LOG          a weak read does not log its target
 *   NO_WEAK_WAIT         a weak read does not wait while links are cleared
 *   NO_ONLY_LIGHT        other code is let go with light code
 *   NO_END_LIGHT_WAIT    code that stops being light does not wait
 *   NO_RESERVE_MARK      the marked part of the reserve is not marked
 *   NO_LEFTOVER_MARK     nor is what was left of the early part
 *   NO_BATCH_DROP        a thread keeps a batch from before the snapshot
 *   NO_GATE_WAKE         threads that wait for memory are not woken at the end
 *   PAUSE_WHILE_CLEARING the collector stops the threads while one may be waiting to read a link
 *
 * To keep the search small, any thread but the first only moves pointers, as light code; and the
 * threads together take at most STEPS steps that change the heap or a root. */
#ifndef THREADS
#define THREADS 2
#endif
#ifndef STEPS
#define STEPS 2
#endif

/* ---- The heap. Each object has one field. ---- */

#define NIL 0
#define HOLDER 1  /* the global root points to it, and at first it points to CHILD */
#define CHILD 2
#define WEAK 3    /* at first only the weak link points to it */
#define EARLY 4   /* the batch, of one object, in the early part of the reserve */
#define MARKED 5  /* the batch in the marked part */
#define OBJECTS 6
#define BIT(object) (1 << (object))

byte field[OBJECTS] = {NIL, CHILD, NIL, NIL, NIL, NIL};
byte weak_link = WEAK;
byte marks, unscanned, logged, freed; /* sets of objects */

byte early_part = BIT(EARLY), marked_part = BIT(MARKED);
bool takes_marked;

#define OFF 0
#define MARKING 1
#define CLEARING 2
byte phase;
bool gate_closed;
bool collecting; /* from the snapshot until the sweep */

/* ---- The threads ---- */

#define OUTSIDE 0
#define OTHER 1
#define LIGHT 2
#define PAUSE 1
#define ONLY_LIGHT 2

byte managed[THREADS];  /* as the collector sees it */
byte buffered[THREADS]; /* a store that it does not see yet, or OUTSIDE */
byte running[THREADS];  /* the kind of code that the thread truly runs */
byte request[THREADS];
byte root[THREADS];
byte batch[THREADS];
bool awaits_gate; /* the first thread has found the reserve empty, and is yet to be woken */
byte steps;

#define IS_OBSTRUCTED(kind) (request[_pid] & (kind == LIGHT -> PAUSE : PAUSE | ONLY_LIGHT))

inline run_as(kind) {
    running[_pid] = kind;
    assert(kind == LIGHT || !collecting)
}

inline enter(kind) {
    buffered[_pid] = kind;
    if
    :: !IS_OBSTRUCTED(kind)
    :: else ->
        atomic { managed[_pid] = kind; buffered[_pid] = OUTSIDE }
        do
        :: !IS_OBSTRUCTED(kind) -> break
        :: else ->
            managed[_pid] = OUTSIDE;
            !IS_OBSTRUCTED(kind);
            managed[_pid] = kind
        od
    fi;
    atomic { run_as(kind) }
}

/* A safepoint is a leave and an enter. */
inline leave() {
    atomic { running[_pid] = OUTSIDE; managed[_pid] = OUTSIDE; buffered[_pid] = OUTSIDE }
}

inline end_light() {
    buffered[_pid] = OTHER;
    if
#ifndef NO_END_LIGHT_WAIT
    :: request[_pid] & ONLY_LIGHT -> leave(); enter(OTHER)
#endif
    :: else -> d_step { run_as(OTHER) }
    fi
}

inline log(object) {
    if
    :: phase == MARKING && object != NIL && !(marks & BIT(object)) -> logged = logged | BIT(object)
    :: else
    fi
}

inline use(object) {
    assert(!(freed & BIT(object)))
}

/* Exchanges the thread's root with the holder's field. That is how a pointer is hidden: it moves
 * from an object that is not yet scanned to a root that has been. */
inline exchange() {
    d_step {
        seen = field[HOLDER];
        use(seen);
#ifndef NO_BARRIER
        if
        :: running[_pid] == LIGHT -> log(seen)
        :: else
        fi
#endif
    }
    d_step {
        if
        :: field[HOLDER] == seen -> field[HOLDER] = root[_pid]; root[_pid] = seen
        :: else
        fi;
        seen = NIL
    }
}

inline read_link() {
#ifndef NO_WEAK_WAIT
    running[_pid] == OTHER || phase != CLEARING;
#endif
    d_step { root[_pid] = weak_link; use(root[_pid]) }
#ifndef NO_WEAK_LOG
    d_step {
        if
        :: running[_pid] == LIGHT -> log(root[_pid])
        :: else
        fi
    }
#endif
}

inline take_from(part) {
    batch[_pid] = (part & BIT(EARLY) -> EARLY : MARKED);
    part = part & ~BIT(batch[_pid])
}

/* With the gate open a batch would come from bdwgc, which is of no interest here. */
#define USES_RESERVE (_pid == 0 && running[_pid] == LIGHT && batch[_pid] == NIL && gate_closed)

inline refill() {
    if
    :: d_step { USES_RESERVE && takes_marked && marked_part -> take_from(marked_part) }
    :: d_step { USES_RESERVE && !takes_marked && early_part -> take_from(early_part) }
    :: d_step { USES_RESERVE && !(takes_marked -> marked_part : early_part) -> awaits_gate = true }
        leave();
        !awaits_gate;
        enter(LIGHT)
    fi
}

/* The new object takes the root's place, and points to what the root did. */
inline allocate() {
    use(batch[_pid]);
    field[batch[_pid]] = root[_pid];
    root[_pid] = batch[_pid];
    batch[_pid] = NIL
}

active [THREADS] proctype thread() {
    byte seen;
    do
    :: if
        :: enter(LIGHT)
        :: _pid == 0 -> enter(OTHER)
        fi;
        do
        :: d_step { steps < STEPS -> steps++ } exchange()
        :: d_step { steps < STEPS && _pid == 0 -> steps++ } read_link()
        :: d_step { steps < STEPS && batch[_pid] != NIL -> steps++; allocate() }
        :: refill()
        :: _pid == 0 && running[_pid] == LIGHT -> end_light()
        :: d_step { _pid == 0 && running[_pid] == OTHER -> buffered[_pid] = LIGHT; run_as(LIGHT) }
        :: leave(); break
        od
    :: break
    od
}

/* ---- The collector ---- */

inline stop(bits) {
    for (i : 0 .. THREADS - 1) {
        request[i] = request[i] | bits
    }
#ifndef NO_FENCE
    atomic {
        for (i : 0 .. THREADS - 1) {
            managed[i] = (buffered[i] != OUTSIDE -> buffered[i] : managed[i]);
            buffered[i] = OUTSIDE
        }
    }
#endif
    for (i : 0 .. THREADS - 1) {
        managed[i] == OUTSIDE
    }
    i = 0
}

inline resume(bits) {
    for (i : 0 .. THREADS - 1) {
        request[i] = request[i] & ~(bits)
    }
    i = 0
}

inline mark(object) {
    if
    :: object != NIL && !(marks & BIT(object)) ->
        marks = marks | BIT(object);
        unscanned = unscanned | BIT(object)
    :: else
    fi
}

/* Scans one object at a time, and threads may run in between. */
inline scan_all() {
    do
    :: d_step {
            unscanned != 0;
            do
            :: unscanned & BIT(i) -> break
            :: else -> i++
            od;
            unscanned = unscanned & ~BIT(i);
            mark(field[i]);
            i = 0
        }
    :: unscanned == 0 -> break
    od
}

inline trace_logs() {
    atomic { unscanned = logged & ~marks; marks = marks | logged; logged = 0 }
    scan_all()
}

inline take_snapshot() {
    d_step {
        collecting = true;
        mark(HOLDER);
        for (i : 0 .. THREADS - 1) {
            assert(running[i] == OUTSIDE);
            mark(root[i]);
#ifndef NO_BATCH_DROP
            batch[i] = NIL
#endif
        }
        i = 0;
        takes_marked = true;
        phase = MARKING
    }
}

/* Frees each unmarked object. Nothing that survives may point to one. */
inline sweep() {
    d_step {
        freed = ~(marks | BIT(NIL));
        for (i : 0 .. THREADS - 1) {
            use(root[i]);
            use(batch[i])
        }
        for (i : 0 .. OBJECTS - 1) {
            assert(freed & BIT(i) || !(freed & BIT(field[i])))
        }
        i = 0;
        assert(!(freed & marked_part))
    }
}

active proctype collector() {
    byte i;
    gate_closed = true;
#ifndef NO_RESERVE_MARK
    marks = marked_part;
#endif

    stop(PAUSE | ONLY_LIGHT);
    take_snapshot();
#ifdef NO_ONLY_LIGHT
    resume(ONLY_LIGHT);
#endif
    resume(PAUSE);
    awaits_gate = false;
#ifndef NO_LEFTOVER_MARK
    marks = marks | early_part;
#endif
    d_step { marked_part = marked_part | early_part; early_part = 0 }
    scan_all();
    trace_logs();

#ifndef NO_SECOND_HANDSHAKE
    stop(PAUSE);
#endif
#ifndef NO_LAST_TRACE
    trace_logs();
#endif
    phase = CLEARING;
    resume(PAUSE);

#ifdef PAUSE_WHILE_CLEARING
    stop(PAUSE);
    resume(PAUSE);
#endif
    weak_link = (marks & BIT(WEAK) -> WEAK : NIL);
    sweep();
    d_step { phase = OFF; collecting = false }
    resume(ONLY_LIGHT);
    gate_closed = false;
#ifndef NO_GATE_WAKE
    awaits_gate = false
#endif
}
