;;; Each condition knows where it was raised. All of this runs on threads that C code made.
(import (scheme base) (scheme eval) (scheme inexact) (scheme read) (srfi 1) (srfi 152) (foster ffi)
        (foster gc) (foster threads) (foster trace) (support tap) (trace programs library))

(include "programs/oops.scm")

(define (raised-by thunk)
  (on-adopted-thread (lambda () (guard (raised (#t raised)) (thunk) #f))))

(define (trace-of procedure . arguments)
  (condition-trace (raised-by (lambda () (apply procedure arguments)))))

(define (in-file? name frame)
  (and (frame-file frame) (string-suffix? name (frame-file frame))))

;; The frames inside this file's own.
(define (innermost trace)
  (take-while (lambda (frame) (not (in-file? "conditions.scm" frame)))
              (let cut ((rest (reverse trace)))
                (if (in-file? "oops.scm" (car rest))
                    (append-reverse rest (take-while repeat? (drop trace (length rest))))
                    (cut (cdr rest))))))

(define (repeat? frame) (eq? (frame-kind frame) 'repeat))
(define (c? frame) (eq? (frame-kind frame) 'c))

(define (summary frame)
  (case (frame-kind frame)
    ((scheme) (list (frame-name frame) (frame-line frame) (frame-column frame)))
    ((inlined) (list 'inlined (frame-name frame) (frame-line frame) (frame-column frame)))
    ((repeat) (list 'repeat (frame-period frame) (frame-count frame)))
    (else (list (frame-kind frame) (frame-name frame)))))

(define (summaries procedure . arguments)
  (map summary (innermost (apply trace-of procedure arguments))))

;;; Scheme frames

(test "a trace has each procedure, line and column, innermost first"
      '((inner 3 8) (middle 5 8)) (summaries middle 5))
(test "a frame reads as one line"
      "inner at tests/trace/programs/oops.scm:3:8" (frame->string (car (trace-of middle 5))))
(test "code from a macro is placed at the macro's use" '((by-macro 7 8)) (summaries by-macro 5))
(test "an inlined procedure has a frame"
      '((inlined scan 10 17) (by-loop 9 3)) (summaries by-loop 5))
(test "a built-in procedure has one frame, without its helpers"
      '((inner 3 8) (middle 5 8) (built-in map) (by-map 12 8)) (summaries by-map 5))
(test "code without a source has a name and no place"
      '(unplaced #f #f)
      (summary (car (trace-of eval '(letrec ((unplaced (lambda (x) (car x)))) (map unplaced '(1)))
                              (environment '(scheme base))))))

;;; Recursion

(test "recursion is folded" '((inner 3 8) (deep 14 30) (repeat 1 999)) (summaries deep 1000))
(test "so is mutual recursion"
      '((inner 3 8) (pong 18 8) (ping 16 30) (repeat 2 499)) (summaries ping 500))
(test "a little recursion is written out"
      '((inner 3 8) (deep 14 30) (deep 14 30)) (summaries deep 2))

(define (frames-counted trace)
  (fold (lambda (frame total)
          (+ total (case (frame-kind frame)
                     ((repeat) (* (frame-count frame) (frame-period frame)))
                     ((omitted) (frame-count frame))
                     (else 1))))
        0 (remove c? trace)))

(let ((shallow (trace-of irregular 0)))
  (test "folded and omitted frames add up to the depth, at any depth"
        '()
        (remove (lambda (depth)
                  (= (frames-counted (trace-of irregular depth)) (+ depth (frames-counted shallow))))
                (iota 100 1 37))))
(test-assert "recursion with no pattern keeps its two ends"
             (let ((trace (trace-of irregular 3000)))
               (and (< (length trace) 150)
                    (eq? (frame-name (car trace)) 'inner)
                    (any (lambda (frame) (eq? (frame-kind frame) 'omitted)) trace)
                    (any (lambda (frame) (in-file? "library.sld" frame)) trace))))
(test "a caught raise looks at a bounded number of frames, and says so"
      "... more frames" (frame->string (last (trace-of deep 100000))))

;;; C frames

(define (declared? frame) (or (not (c? frame)) (eq? (frame-name frame) 'relay)))

(test "Scheme and C alternate in order"
      '((inner 3 8) (middle 5 8) (c relay) (through-c 20 8) (c relay) (twice-through-c 22 8))
      (map summary (filter declared? (innermost (trace-of twice-through-c 5)))))

(define-c "void qsort(void *, size_t, size_t, int (*)(const int *, const int *));")
(define (compare a b) (+ 1 (inner 5)))
(define (sort-two) (qsort (c-new "int[]" '(2 1)) 2 (c-sizeof "int") compare) 'sorted)
(test "a comparator's trace passes through qsort"
      '(inner compare qsort sort-two)
      (filter (lambda (name) (memq name '(inner compare qsort sort-two)))
              (delete-duplicates (map frame-name (trace-of sort-two)))))

(if has-unwinder?
    (let* ((trace (trace-of through-c 5))
           (hidden (third trace)))
      (test "the unwinder adds the frames between, by their exported names"
            '((inner 3 8) (middle 5 8) (c #f) (c exported) (c relay) (through-c 20 8))
            (map summary (innermost trace)))
      (test "one that has none is a module and an offset"
            (string-append library-file "+0x" (number->string (frame-offset hidden) 16))
            (frame->string hidden))
      (test "a named one says its module" (string-append "exported in " library-file)
            (frame->string (fourth trace)))
      (test-assert "the thread's own function is among the outermost"
                   (memq 'library_thread (map frame-name trace))))
    (test-skip "the unwinder adds the host's frames" "this system has none"))

;;; Which conditions, and for how long

(define (abandoned-mutex)
  (let ((mutex (make-mutex)))
    (thread-join! (spawn-thread (lambda () (mutex-lock! mutex))))
    mutex))

(define-syntax test-traced
  (syntax-rules ()
    ((_ claim expression)
     (let ()
       (define (culprit) expression 'survived)
       (test-assert claim (memq 'culprit (map frame-name (trace-of culprit))))))))

(test-traced "error gives a trace" (error "no"))
(test-traced "so does a wrong count of arguments" (inner 1 2))
(test-traced "an unbound variable" (no-such-procedure))
(test-traced "a syntax error" (eval '(if) (environment '(scheme base))))
(test-traced "a read error" (read (open-input-string "(")))
(test-traced "a deadline" (with-deadline 0.001 (lambda () (do () (#f)))))
(test-traced "a continuable raise" (mutex-lock! (abandoned-mutex)))
(test-traced "a failure under reset" (reset (inner 5)))
(test-traced "a failure after a capture" (call/cc (lambda (k) (+ 1 (inner k)))))
(test-traced "a division by zero, which is an ordinary condition" (quotient 1 (length '())))
(test-traced "a null pointer, which is one too" (c-ref (c-cast "int *" 0)))
(test-traced "and a call through one" ((c-function (c-cast "int (*)(void)" 0))))

(test "a native thread's failure keeps its trace"
      '((inner 3 8) (middle 5 8))
      (let ((joined (raised-by (lambda () (thread-join! (spawn-thread (lambda () (middle 5))))))))
        (map summary (innermost (condition-trace (uncaught-exception-reason joined))))))
(test "a second raise keeps the first trace"
      '((inner 3 8) (middle 5 8)) (summaries raise (raised-by (lambda () (middle 5)))))
(test "a trace outlives its thread and its code"
      'fleeting
      (let ((raised (raised-by (lambda ()
                                 (eval '(letrec ((fleeting (lambda (x) (car x)))) (map fleeting '(1)))
                                       (environment '(scheme base)))))))
        (collect-garbage)
        (make-list 100000 (list 'garbage))
        (frame-name (car (condition-trace raised)))))
(test "any other object has no trace" '() (condition-trace 'ball))

;;; The current procedure's callers

(define (callee) (current-trace))
(define (caller) (map frame-name (callee)))
(test "current-trace begins with its caller" '(callee caller) (take (on-adopted-thread caller) 2))
(test-assert "and passes through C"
             (on-adopted-thread
              (lambda ()
                (let ((names '()))
                  (relay (lambda (x) (set! names (caller)) 0) 0)
                  (memq 'relay names)))))

;; The VM notes a tail call of a built-in procedure by the address of the captured frames below it.
(define (on-empty-stack receiver) (list (call/cc receiver)))
(define (noted k) (dynamic-wind list list list))
(define (shows-noted? k) (and (memq 'noted (map frame-name (current-trace))) #t))
(test-assert "a frame that has long returned is not shown when that address is used again"
             (with-exception-handler
              shows-noted?
              (lambda ()
                (do ((i 0 (+ i 1))
                     (shown #f (car (on-empty-stack raise-continuable))))
                    ((or shown (= i 20000)) (not shown))
                  (when (zero? (remainder i 1000))
                    (on-empty-stack noted)
                    (on-empty-stack values)
                    (collect-garbage))))))

(define (noting-handler raised) (list (call/cc noted)))
(test-assert "nor when another frame of the same captured ones is resumed"
             (not (memq 'noted
                        (map frame-name
                             (trace-of with-exception-handler noting-handler (lambda () (car 5)))))))

;;; Printing

(define (printed trace)
  (let ((port (open-output-string)))
    (print-trace trace port)
    (get-output-string port)))

(test "print-trace prints a frame a line"
      "  inner at tests/trace/programs/oops.scm:3:8
  deep at tests/trace/programs/oops.scm:14:30
  ... the frame above, 9 more times
" (printed (innermost (trace-of deep 10))))
(let ((raised (raised-by (lambda () (middle 5)))))
  (test "it takes a condition too" (printed (condition-trace raised)) (printed raised)))

(define (|two\nlines ~a %s λ| x) (+ 1 (car x)))
(test-assert "no name breaks a line"
             (string-prefix? "two?lines ~a %s λ at "
                             (frame->string (car (trace-of |two\nlines ~a %s λ| 5)))))
(test-error "print-trace refuses what is no trace" "a list of frames" (print-trace 5))
(test-error "and an accessor what is no frame" "frame-line: expected a frame" (frame-line 5))

(test-end)
