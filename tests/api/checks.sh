#!/bin/sh
# The options gc-stress and gc-verify, and the precise scan.
. tests/support/tap.sh

# with OPTIONS FORMS: runs a program whose first line is the forms.
with() {
    echo "(import (scheme base) (scheme write) (foster ffi) (foster gc)) $2
          " >"$TEST_TMPDIR/p.scm"
    run env FOSTER_OPTIONS="$1" "$FOSTER" "$TEST_TMPDIR/p.scm"
}

figures="(define (figure name) (cdr (assq name (collector-statistics))))
         (define (rise name thunk) (let ((before (figure name))) (thunk) (- (figure name) before)))"

# The first two measures take in what is new about measuring. Machine code allocates from other C
# frames than the interpreter, and so would make a trace new whenever the two changed over.
callers="$figures
    (define (make) (list (make-vector 3 0)))
    (define (often) (do ((i 0 (+ i 1))) ((= i 1000)) (make)))
    (define (other) (make) #t)
    (define (measure thunk) (rise 'unique-traces thunk))
    (define (both) (list (measure often) (measure often) (measure often) (measure other)))
    (write (cddr (both)))"
with gc-stress=2,native=no "$callers"
tap_is "under stress a known trace collects no more, but a new Scheme caller does" "(0 2)" "$out$err"
with gc-stress=1,native=no "$callers"
tap_is "unless it lies beyond the bound" "(0 0)" "$out$err"
with gc-stress "$figures (write (>= (rise 'repeated-traces (lambda () (make-list 1000 0))) 999))"
tap_is "repeated traces are counted" "#t" "$out$err"
with "" "$figures (collect-garbage) (write (map figure '(unique-traces verified-collections)))"
tap_is "both modes are off unless they are asked for" "(0 0)" "$out$err"

# C code writes over the header of a bytevector that a waiting frame holds, and later mends it.
underrun="$figures
(define-c \"void *memcpy(void *, const void *, size_t); void *memmove(void *, void *, size_t);\")
(define (spoil bytes)
  (let* ((start (c-cast \"uintptr_t\" (memmove bytes bytes 0)))
         (header (c-cast \"void *\" (- start (* 2 (c-sizeof \"void *\"))))) (saved (bytevector 0 0 0 0 0 0 0 0)))
    (memcpy saved header (c-sizeof \"void *\"))
    (memcpy header (make-bytevector 8 254) (c-sizeof \"void *\"))
    (lambda () (memcpy header saved (c-sizeof \"void *\")))))
(define (victim n bytes) (let ((mend (spoil bytes))) (collect-garbage) (mend) (list n bytes)))
(cond-expand (windows (c-library \"winpthread\")) (else))
(define-c \"int pthread_create(uintptr_t *, void *, void *(*)(void *), void *);
           int pthread_join(uintptr_t, void **);\")
(define careless (c-callback \"void *(void *)\" (lambda (data) (victim 42 (bytevector 1)) #f)))
(define thread (c-new \"uintptr_t\"))
(write (rise 'bad-roots (lambda () (pthread_create thread #f careless #f) (pthread_join (c-ref thread) #f))))"
with gc-verify "$underrun"
tap_is "verify counts a bad root on an adopted thread" 1 "$out"
tap_contains "and names its thread" "verify: a bad root on thread " "$err"
tap_contains "its frame" "frame 0, victim at $TEST_TMPDIR/p.scm:10:" "$(echo "$err" | grep 'slot 2')"
tap_contains "and what is wrong with its slot" "slot 2 points to an object with no valid header" "$err"
tap_is "and dumps the frame" "0 procedure victim|1 42|> 2 BAD|3 procedure|" \
    "$(echo "$err" | tr -d '\r' | sed -n 's/.*verify: *\(.* \)0x[0-9a-f]*/\1/p' | sed 4q | tr -s ' ' | tr '\n' '|')"
# shellcheck disable=SC3045
ulimit -c 0
with gc-verify=trap "$underrun" 2>/dev/null
tap_ok "gc-verify=trap stops the process there" test "$status" -ne 0 -a -z "$out"

# A fixnum's word is four times its value.
with "" "(define-c \"void *memmove(void *, void *, size_t);\")
    (define (fresh) (let ((bytes (make-bytevector 100 0)))
      (cons (make-weak-reference bytes) (quotient (c-cast \"uintptr_t\" (memmove bytes bytes 0)) 4))))
    (define (hold n weak)
      (if (= n 0)
          (begin (collect-garbage) (write (< (apply + (map (lambda (w) (if (weak-reference-ref w #f) 1 0)) weak)) 50)) 0)
          (let* ((made (fresh)) (address (cdr made)))
            (max address (hold (- n 1) (cons (car made) weak))))))
    (hold 100 '())"
tap_is "a number in a frame retains nothing, though it looks like an address" "#t" "$out$err"

tap_done
