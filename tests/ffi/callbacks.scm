;;; C calls Scheme, and control crosses C's frames.
(import (scheme base) (foster ffi) (foster gc) (support tap) (ffi programs sample))

(define-c (library sample) (prefix c:) "
  long apply(long (*f)(long), long x);
  long apply_on_thread(long (*f)(long), long x);
  void apply_thrice(long (*f)(long));
  extern long results[3];")

(define (results) (map (lambda (i) (c-ref c:results i)) '(0 1 2)))
(define (callback procedure . options) (apply c-callback "long(long)" procedure options))
(define (raising x) (raise 'oops))

;; An address that C has kept, which Foster cannot check.
(define (as-c-holds callback) (c-cast "long (*)(long)" callback))

;; Calls a callback of any type from C.
(define (through type procedure) (c-function (c-cast type (c-callback type procedure))))

(test "a procedure serves as a function pointer" 6 (c:apply (lambda (x) (+ x 1)) 5))
(test "on any thread" 10 (c:apply_on_thread (lambda (x) (collect-garbage) (* x 2)) 5))
(test "Scheme and C nest" 5050
      (let sum ((n 100)) (if (= n 0) 0 (c:apply (lambda (x) (+ x (sum (- x 1)))) n))))
(test-error "endless nesting is a condition" "stack" (let deeper ((n 0)) (c:apply deeper n)))
(define level (make-parameter 0))
(test "a callback sees the parameters of the call" 3
      (parameterize ((level 3)) (c:apply (lambda (x) (level)) 0)))

;; Conversions
(define (same x) x)
(test '(-128 65535 #t 0.5 -0.0 18446744073709551615)
      (map (lambda (type x) ((through (string-append type " (*)(" type ")") same) x))
           '("int8_t" "uint16_t" "bool" "float" "double" "uint64_t")
           '(-128 65535 #t 0.5 -0.0 18446744073709551615)))
(test '("\x3bb;!" #f)
      (map (through "const char *(*)(const char *)" (lambda (s) (and s (string-append s "!"))))
           '("\x3bb;" #f)))
(test-error "a result must fit" "result of callback int8_t(void): expected an integer from -128"
            ((through "int8_t (*)(void)" (lambda () 128))))
(test "text that is not UTF-8 goes in and out as a bytevector" #u8(99 233)
      ((through "const char *(*)(const char *)" same) (bytevector 99 233)))
(test-error "a callback's type must suit" "callback of that type"
            (c:apply (c-callback "double(long)" same) 0))
(test-error "it is a function" "function type" (c-callback "int" same))
(test-error "its fallback must fit" "fallback: expected an exact integer"
            (callback same 'fallback "none"))
(test-error "its options are checked" "lifetime, fallback" (callback same 'fallbak 1))

;; Raises and escapes
(define (failing-at-one fail) (lambda (x) (if (= x 1) (fail) (+ x 10))))
(test "a raise waits for C to finish, and later callbacks run" '(oops (10 0 12))
      (guard (e (#t (list e (results))))
        (c:apply_thrice (failing-at-one (lambda () (raise 'oops))))))
(test "so does an escape" '(out (10 0 12))
      (let ((how (call/cc (lambda (k) (c:apply_thrice (failing-at-one (lambda () (k 'out))))))))
        (list how (results))))
(test "a raise crosses several layers of C, through the winds" '(oops inner outer)
      (let ((log '()))
        (define (noting name thunk)
          (dynamic-wind (lambda () #f) thunk (lambda () (set! log (cons name log)))))
        (guard (e (#t (cons e (reverse log))))
          (noting 'outer
                  (lambda ()
                    (c:apply (lambda (x) (noting 'inner (lambda () (c:apply raising x)))) 0))))))
(test "a handler outside can answer a continuable raise" 8
      (with-exception-handler (lambda (x) (* x 2)) (lambda () (c:apply raise-continuable 4))))
(test "under an event loop, a raise stays in its callback" '(10 0 12)
      (begin ((c-function sample "apply_thrice" 'event-loop)
              (failing-at-one (lambda () (raise 'expected))))
             (results)))

;; Suspending
(test "one callback suspends its work, and another thread's resumes it" '(0 45)
      (let* ((resume #f)
             (first (c:apply (lambda (x) (reset (+ x (shift k (set! resume k) 0)))) 5)))
        (list first (c:apply_on_thread (lambda (x) (resume x)) 40))))

;; Fallbacks
(let ((f (callback raising 'fallback -1)))
  (test "a failure on another thread gives the fallback" '(#f -1)
        (let ((before (c-callback-failure f))) (list before (c:apply_on_thread f 0))))
  (test "the failure is kept until it is cleared" '(oops oops #f)
        (let* ((kept (c-callback-failure f)) (cleared (c-callback-clear! f)))
          (list kept cleared (c-callback-failure f)))))
(test "a fallback procedure gets the condition and the arguments" 107
      (c:apply_on_thread (callback raising 'fallback-procedure
                                   (lambda (e x) (collect-garbage) (if (eq? e 'oops) (+ x 100) 0)))
                         7))
(let ((f (callback raising 'fallback 5 'fallback-procedure (lambda (e x) (raise 'again)))))
  (test "if that fails too, the value serves" '(5 oops)
        (let ((result (c:apply_on_thread f 0))) (list result (c-callback-failure f)))))
(test "a timeout ends an endless loop, and the fallback procedure still runs" 2
      (c:apply_on_thread (callback (lambda (x) (let loop () (loop))) 'timeout 0.02 'fallback 1
                                   'fallback-procedure (lambda (e x) 2))
                         0))

;; Lifetimes
(let* ((f (callback same 'fallback -1)) (held (as-c-holds f)))
  (c-callback-release! f)
  (c-callback-release! f)
  (test "a released callback gives C its fallback" -1 (c:apply held 5))
  (test-error "and Scheme an error" "not released" (c:apply f 5)))
(test "one that nothing refers to lives until it is released" 5
      (let ((held (as-c-holds (callback (let ((n (list 5))) (lambda (x) (car n)))))))
        (collect-garbage)
        (c:apply held 0)))
(test "one-use lasts for one call from C" '(10 -1 -1)
      (begin (c:apply_thrice (callback (lambda (x) 10) 'lifetime 'one-use 'fallback -1)) (results)))
(test "one-call lasts for one foreign call" '((0 1 2) -1)
      (let* ((f (callback same 'lifetime 'one-call 'fallback -1)) (held (as-c-holds f)))
        (c:apply_thrice f)
        (list (results) (c:apply held 5))))
(test "a callback may release itself, and goes on" 3
      (letrec ((f (callback (lambda (x)
                              (c-callback-release! f)
                              (c:apply (lambda (y) (collect-garbage) y) x)))))
        (c:apply (as-c-holds f) 3)))
(test-end)
