;;; Foreign calls and callbacks keep their promises once they are hot. Each claim warms its procedures
;;; up on ordinary input, and then gives them what is rare.
(import (scheme base) (scheme case-lambda) (scheme file) (srfi 1) (foster control) (foster ffi)
        (foster gc) (foster threads) (foster trace) (support tap) (ffi programs probes))

(define-c (library probes) "
  int32_t echo_int32_t(int32_t); double echo_double(double); void *echo_pointer(void *);
  uint32_t hash_text(const char *); uint32_t spoil_text(char *);
  long call_unless_null(long (*f)(long), long x);
  int exchange_errno(int number);
  int call_with_errno(long (*f)(long), long x, int number);
  extern double last_result;
  double call_with_double(double (*f)(double), double x);
  bool is_waiting(void); void open_gate(void);
  uint32_t hash_later(const char *a, const char *b, bool waits);")

;; Calls the procedure until it is hot, and then once with the last arguments.
(define (when-hot procedure usual . rare)
  (do ((i 0 (+ i 1))) ((= i 1000)) (apply procedure usual))
  (apply procedure rare))

(define (message-of thunk)
  (guard (raised ((error-object? raised) (error-object-message raised)) (#t raised)) (thunk)))

(define (from-c type procedure) (c-function (c-cast type (c-callback type procedure))))

(define (churn)
  (collect-garbage)
  (do ((i 0 (+ i 1))) ((= i 3000)) (make-bytevector (modulo i 100) 120) (c-new "int[]" '(-1 -1))))

(define (disturb-errno) (file-exists? "/no/such/file"))

;;; errno

(test "c-errno is as a hot call left it" 33
      (when-hot (lambda (n) (exchange_errno n) (c-errno)) '(1) 33))
(test "a hot call finds errno as c-errno-set! left it" 4
      (when-hot (lambda (n) (c-errno-set! n) (exchange_errno 0)) '(1) 4))
(test "a hot call that leaves errno alone passes it on" '(9 9)
      (when-hot (lambda (n)
                  (exchange_errno n)
                  (echo_double 1.5)
                  (let ((between (c-errno))) (list between (exchange_errno 0))))
                '(1) 9))
(test "Foster's own work between two hot calls does not show" '(9 9)
      (when-hot (lambda (n busy?)
                  (exchange_errno n)
                  (when busy? (disturb-errno) (churn))
                  (echo_int32_t 0)
                  (let ((between (c-errno))) (list between (exchange_errno 0))))
                '(1 #f) 9 #t))
(test "each thread has its own" '(7 8)
      (let ((fail (lambda (n) (exchange_errno n) (c-errno))))
        (when-hot fail '(1) 7)
        (let ((other (thread-join! (thread-start! (make-thread (lambda () (fail 8)))))))
          (list (c-errno) other))))

(let ((f (c-callback "long(long)" (lambda (x) (exchange_errno x)))))
  (test "a hot callback that makes a foreign call leaves errno as it found it" '(5 5)
        (when-hot (lambda (n) (let ((kept (call_with_errno f 77 n))) (list kept (c-errno)))) '(1) 5)))

;;; Which function is called

(define chosen echo_int32_t)
(define (call-chosen x) (list (chosen x)))
(define (after-choosing procedure)
  (set! chosen procedure)
  (message-of (lambda () (call-chosen -5))))
(when-hot call-chosen '(1) 1)
(test "a hot call sees its function redefined" '((5) (-5.) (-4) (-5))
      (map-in-order after-choosing
                    (list (c-function "int abs(int)") echo_double (lambda (x) (+ x 1))
                          echo_int32_t)))
(test-error "even as the same C function with another type" "uint8_t"
            (begin (set! chosen (c-function probes "uint8_t echo_int32_t(uint8_t)")) (call-chosen -5)))

(test "one call site may serve several C functions" (concatenate (make-list 1000 '(-5 5 -5.)))
      (let ((functions (list echo_int32_t (c-function "int abs(int)") echo_double)))
        (append-map (lambda (i) (map (lambda (f) (f -5)) functions)) (iota 1000))))

(test "numbers in registers survive a hot call" '(1.5 3. 4.5 6. 11 12 13 14 7.5)
      (when-hot (lambda (x n)
                  (let* ((a (* x 1.)) (b (* x 2.)) (c (* x 3.)) (d (* x 4.))
                         (i (+ n 1)) (j (+ n 2)) (k (+ n 3)) (l (+ n 4))
                         (e (echo_double (+ a d))))
                    (list a b c d i j k l e)))
                '(0.5 1) 1.5 10))

(test "a hot call changes only its copy of a string" '("text" #t)
      (let ((text (string-copy "text")))
        (when-hot (lambda () (spoil_text text)) '())
        (list text (= (spoil_text text) (hash_text "text")))))

;;; Failures in callbacks

;; Gives C's result, and then Scheme's.
(define (both-results f x)
  (let ((outcome (message-of (lambda () (+ 1. (call_with_double f x))))))
    (list (c-ref last_result) outcome)))

(define (hot-callback procedure . options)
  (let ((f (apply c-callback "double(double)" procedure options)))
    (when-hot both-results (list f 1.) f 1.)
    f))

(define (unless-negative fail) (lambda (x) (if (< x 0.) (fail x) (* x 2.))))

(test "a raise gives C the fallback, and goes on from the hot call" '((-1. oops) (6. 7.))
      (let* ((f (hot-callback (unless-negative (lambda (x) (raise 'oops))) 'fallback -1))
             (failed (both-results f -1.)))
        (list failed (both-results f 3.))))
(test "so does an escape" '(0. out)
      (let* ((leave #f)
             (f (hot-callback (unless-negative (lambda (x) (leave 'out)))))
             (how (call/cc (lambda (k) (set! leave k) (both-results f -1.)))))
        (list (c-ref last_result) how)))
(test "and a result that does not fit"
      '(-1. "result of callback double(double): expected a real number for double, got")
      (both-results (hot-callback (unless-negative (lambda (x) 'none)) 'fallback -1) -1.))
(test "a fallback procedure gets the arguments of a hot callback" -1e200
      (car (both-results (hot-callback (unless-negative car) 'fallback-procedure (lambda (e x) x))
                         -1e200)))
(test "a handler outside answers a continuable raise" 4.
      (let ((f (hot-callback (unless-negative raise-continuable))))
        (with-exception-handler - (lambda () (call_with_double f -4.)))))
(test "a hot callback that is released gives its fallback" '(-1. 0.)
      (let* ((f (hot-callback (lambda (x) x) 'fallback -1)) (held (c-cast "double (*)(double)" f)))
        (c-callback-release! f)
        (both-results held 5.)))

(define (narrow-results type procedure . arguments)
  (let ((call (from-c (string-append type " (*)(" type ")") procedure)))
    (when-hot call '(1) 1)
    (map (lambda (x) (guard (raised (#t (error-object-kind raised))) (call x))) arguments)))
(test "a hot callback's integer result is checked" '(127 range -128 range)
      (narrow-results "int8_t" (lambda (x) (if (< x 0) (- x 1) (+ x 1))) 126 127 -127 -128))
(test "whatever its sign" '(0 range) (narrow-results "uint64_t" (lambda (x) (- x 1)) 1 0))
(test "and so is a float" '(4. range +inf.0)
      (narrow-results "float" (lambda (x) (* x x)) 2. 1e30 +inf.0))

(define (scale x) (* x 2.))
(test "a hot callback sees a redefinition" '(15. 16.)
      (let ((f (hot-callback (lambda (x) (scale x)))))
        (set! scale (lambda (x) (* x 3.)))
        (both-results f 5.)))

(define level (make-parameter 0.))
(test "and the parameters of the hot call" '(3. 4.)
      (let ((f (hot-callback (lambda (x) (level)))))
        (parameterize ((level 3.)) (both-results f 0.))))

(define deeper (c-callback "long(long)" (lambda (n) (if (= n 0) 0 (+ 1 (nest (- n 1)))))))
(define (nest n) (call_unless_null deeper n))
(test "hot calls and callbacks nest" 100 (when-hot nest '(2) 100))
(test-error "but not without end" "stack" (nest -1))

;;; Which procedure a callback runs

;; Each is (type argument ...). Gives the results of the last round, when all are hot.
(define (in-turn procedure . uses)
  (let ((functions (map (lambda (use) (from-c (car use) procedure)) uses)))
    (when-hot (lambda () (map-in-order (lambda (f use) (apply f (cdr use))) functions uses)) '())))

(test "one hot procedure may be a callback of several types" '(6. -6 510 3. 6.)
      (in-turn (lambda (x) (+ x x))
               '("double (*)(double)" 3.) '("int (*)(int8_t)" -3) '("int (*)(uint8_t)" 255)
               '("float (*)(float)" 1.5) '("double (*)(int)" 3)))
(test "that differ only in what they point to" '(5. 0.5)
      (in-turn (lambda (p) (c-ref p))
               `("double (*)(int *)" ,(c-new "int" 5)) `("double (*)(float *)" ,(c-new "float" 0.5))))
(test "each of which chooses its clause" '(1 5 24)
      (in-turn (case-lambda ((a) a) ((a b) (+ a b)) (all (apply * all)))
               '("int (*)(int)" 1) '("int (*)(int, int)" 2 3) '("int (*)(int, int, int)" 2 3 4)))
(test "or its rest list" '(0 2)
      (in-turn (lambda (a . rest) (length rest)) '("int (*)(int)" 1) '("int (*)(int, int, int)" 1 2 3)))
(test "hot closures of one lambda keep their own variables" '(11 21)
      (let ((functions (map (lambda (n) (from-c "int (*)(int)" (lambda (x) (+ x n)))) '(10 20))))
        (when-hot (lambda () (map (lambda (f) (f 1)) functions)) '())))
(test-error "a hot procedure still counts its arguments" "expected 1 argument"
            (let ((same (lambda (x) x)))
              (in-turn same '("int (*)(int)" 1))
              ((from-c "int (*)(int, int)" same) 1 2)))
(test "a hot procedure that is for one use has one" '(5. -1.)
      (let* ((same (lambda (x) x))
             (f (begin (hot-callback same)
                       (c-callback "double(double)" same 'lifetime 'one-use 'fallback -1)))
             (held (c-cast "double (*)(double)" f)))
        (map-in-order (lambda (x) (call_with_double held x)) '(5. 5.))))
(test "a hot callback may suspend its work, for another to resume" '(0 45)
      (let* ((resume #f)
             (begin-work (from-c "int (*)(int)" (lambda (x) (reset (+ x (shift k (set! resume k) 0))))))
             (end-work (from-c "int (*)(int)" (lambda (x) (resume x)))))
        (when-hot (lambda () (let ((first (begin-work 5))) (list first (end-work 40)))) '())))

;;; Deadlines

(define (spin-if-negative x) (let loop () (if (< x 0.) (loop) x)))

(test "a timeout ends a hot callback" -1.
      (let ((f (c-callback "double(double)" spin-if-negative 'timeout 0.02 'fallback -1)))
        (hot-callback spin-if-negative)
        (car (both-results f -5.))))
(test-error "a deadline reaches a hot callback through a hot call" "deadline"
            (let ((f (hot-callback spin-if-negative)))
              (with-deadline 0.02 (lambda () (call_with_double f -1.)))))
(test-error "and ends a loop that only calls C" "deadline"
            (with-deadline 0.05 (lambda () (let loop ((x 0.)) (loop (echo_double x))))))

;;; Traces

(define (innermost x) (if (< x 0) (condition-trace (guard (raised (#t raised)) (car x))) #f))
(define latest-trace #f)
(define (note-trace x) (set! latest-trace (innermost x)) x)
(define (fail-if-negative x) (if (< x 0) (vector-ref x 0) x))

(define (traces procedure)
  (define inner (c-callback "long(long)" procedure))
  (define (between x) (+ 1 (call_unless_null inner x)))
  (define outer (c-callback "long(long)" between))
  (define (outermost x) (call_unless_null outer x))
  (define (trace-of x)
    (guard (raised (#t (condition-trace raised))) (outermost x) latest-trace))
  (map-in-order (lambda (warm-up)
                  (do ((i 0 (+ i 1))) ((= i warm-up)) (trace-of 1))
                  (trace-of -1))
                '(0 1000)))

(for-each (lambda (claim procedure names)
            (let ((cold+hot (traces procedure)))
              (test (string-append claim " is the same when all is hot")
                    (map frame->string (first cold+hot)) (map frame->string (second cold+hot)))
              (test "and has Scheme and C in order" names
                    (filter (lambda (name) (memq name names)) (map frame-name (second cold+hot))))))
          '("a trace within a callback" "the trace of a callback's failure")
          (list note-trace fail-if-negative)
          '((innermost note-trace call_unless_null between call_unless_null)
            (fail-if-negative call_unless_null between call_unless_null)))

(define (read-past p i) (+ 1 (c-ref p i)))
(define (pass-on x) (+ 1 (echo_int32_t x)))
(for-each (lambda (claim procedure usual rare)
            (define (trace-of arguments)
              (guard (raised (#t (map frame->string (condition-trace raised))))
                (apply procedure arguments)))
            (let ((cold+hot (map-in-order (lambda (warm-up)
                                            (do ((i 0 (+ i 1))) ((= i warm-up)) (trace-of usual))
                                            (trace-of rare))
                                          '(0 1000))))
              (test claim (first cold+hot) (second cold+hot))))
          '("a failed c-ref has the same trace when it is hot" "so has a bad argument")
          (list read-past pass-on)
          `((,(c-new "int") 0) (1))
          `((,(c-new "int") 1) (1.)))

;;; What a hot call keeps alive

(define (while-collecting procedure)
  (let ((other (thread-start!
                (make-thread (lambda ()
                               (let wait () (unless (is_waiting) (thread-yield!) (wait)))
                               (churn)
                               (churn)
                               (open_gate))))))
    (let ((result (when-hot procedure '(#f) #t)))
      (thread-join! other)
      result)))

(define (test-kept claim text procedure)
  (test (string-append claim " while another thread collects") (hash_later text text #f)
        (while-collecting procedure)))

(define (new-text) (c-new "char[]" "abcdefg"))
(test-kept "memory from c-new lasts through a hot call" "abcdefg"
           (lambda (waits?) (hash_later (new-text) (new-text) waits?)))
(test-kept "so does memory that is passed by a pointer into it," "cdefg"
           (lambda (waits?)
             (hash_later (c-address-of (new-text) 2)
                         (c-ref (c-new "char *" (c-address-of (new-text) 2)))
                         waits?)))
(test-kept "a bytevector," "aaaaa"
           (lambda (waits?) (hash_later (make-bytevector 5 97) (make-bytevector 5 97) waits?)))
(for-each (lambda (size)
            (test-kept (string-append "the copy of a string of " (number->string size) ",")
                       (make-string size #\xe9)
                       (lambda (waits?)
                         (hash_later (make-string size #\xe9) (make-string size #\xe9) waits?))))
          '(10 45 1000))

(test-end)
