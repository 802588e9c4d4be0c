;;; What holds in a world that has loaded an image of world.scm.
(claim "hooks ran before the save and, in order, after the load" events '(second loaded saving))
(claim "atoms" atoms (list #t #f '() (if #f #f) (eof-object) #\a #\x10ffff 'symbol '|two words| "λ\x0;𝄞"))
(claim "symbols are interned" (eq? (list-ref atoms 7) 'symbol) #t)
(claim "integers at each size are eqv? to those made here"
       (map eqv? integers
            (apply append (map (lambda (power) (let ((n (expt 2 power))) (list (- n 1) n (- n) (- -1 n))))
                               '(0 7 29 30 31 32 60 61 62 63 64 200))))
       (make-list 48 #t))
(claim "other numbers" numbers
       (list 1.5 -0.0 1e300 5e-324 +inf.0 +nan.0 -22/7 (/ (expt 3 90) 2) 1+2i 1.5-2.5i))
(define (try-changing objects)
  (map (lambda (change! object new) (eq? (kind-of-failure (lambda () (change! object 0 new))) 'none))
       (list string-set! vector-set! bytevector-u8-set!) objects '(#\b 0 0)))
(claim "literals stay constant" (list literals (try-changing literals))
       '(("text" #(1 2) #u8(1 2)) (#f #f #f)))
(claim "other sequences stay mutable" (list mutables (try-changing mutables))
       '(("b" #(0 2) #u8(0 2 255)) (#t #t #t)))
(claim "cycles and sharing"
       (list (eq? ring (cdddr ring)) (cadr ring) (eq? (vector-ref twins 0) (vector-ref twins 1)))
       '(#t 2 #t))
(claim "multiple values" (call-with-values (lambda () (vector-ref several 0)) list) '(1 2))
(claim "a condition" (list (error-object-kind failure) (error-object-irritants failure)) '(type (x)))
(claim "a parameter and its converter" (list (level) (parameterize ((level 3)) (level))) '(10 30))
(claim "records"
       (let ((other (make-point 4 3)))
         (set-point-x! other 5)
         (list (point? origin) (point? ring) (point-x origin) (point-y origin) (point-x other)))
       '(#t #f 1 2 5))

(claim "tables find their keys again"
       (map hash-table-ref
            (list by-address by-address by-number by-number by-contents by-text by-case by-value
                  by-identity weakly)
            (list origin ring (expt 2 40) 1e300 (list origin (expt 2 40) "s") "key" "KEY" 2.0
                  origin origin))
       '(origin ring wide large found 1 2 two origin held))
(claim "a table keeps its equivalence" (eq? (hash-table-equivalence-function by-text) string=?) #t)
(claim "a weak reference" (eq? (weak-reference-ref faint) origin) #t)

(claim "closures share an assigned variable" (begin ((car counter)) ((cdr counter))) 10)
(claim "a closure's maker still works" ((car (make-counter))) 5)
(claim "closures that name each other, and themselves"
       (list ((car parity) 7) ((car parity) 8) (eq? ((cadr parity)) (cadr parity)))
       '(odd even #t))
(claim "a closure made before its variable had a value" (early) 3)
(claim "every form of code"
       (list (every-form 2) (every-form 'none) (every-form 'list 8 9) (every-form #t 8 9)
             (procedure? (every-form #f)))
       '(2 #t (3 8 9 #(1)) 17 #t))
(claim "case-lambda" (list (overloaded 1) (overloaded 1 2) (overloaded)) '(one two many))
(claim "guard and parameterize" (guarded (lambda () (raise 'up))) '(up 20))
(claim "built-in things are this Foster's own"
       (map eq? built-in (list car map fold list:iota current-output-port char-set:digit))
       '(#t #t #t #t #t #t))
(claim "cut" (add-three 4) 7)
(claim "a promise is forced once" (begin (force promised) (list (force promised) total)) '(forced 105))

(claim "a macro is hygienic" (let ((held 1) (other 2)) (swap! held other) (list held other)) '(2 1))
(claim "a macro's ellipsis and literals" (listing of 1 2 3) '(1 2 3))
(claim "a procedural macro" (let ((* +)) (twice 5)) 10)
(claim "a variable that only a macro can name" (let ((hidden 0)) (secret)) 42)
(claim "an identifier from an inner scope" (replay) 'inner)
(claim "a library keeps its state" (let ((size (area 3))) (list size (area-calls))) '(9 2))
(claim "a library can be imported again, and its macros reach its helpers"
       (eval '(list (area-calls) (squared 4) (first '(1)))
             (environment '(scheme base) '(shapes area)))
       '(2 16 1))
(claim "another environment"
       (list (eval '(+ inside 1) sandbox) (kind-of-failure (lambda () (eval 'car sandbox))))
       '(8 unbound))
(define defined-later 'now)
(claim "a variable that was unbound can be defined" (uses-later) 'now)

(claim "records of built-in libraries"
       (list (unbox boxed) (char-set->list letters) (exact (time->seconds moment))
             (thread-local-ref local-value))
       (list 'contents (char-set->list (char-set #\a #\b)) 12 'initial))
(claim "a random source goes on as it would have"
       (list (draw 1000000) (draw-real) (draw-fraction))
       (let ((twin (make-random-source)))
         (random-source-pseudo-randomize! twin 1 2)
         (list ((random-source-make-integers twin) 1000000) ((random-source-make-reals twin))
               ((random-source-make-reals twin 1/1000)))))

(claim "a mutex comes back unlocked" (list (mutex-name lock) (mutex-specific lock) (mutex-state lock))
       '(lock specific not-abandoned))
(claim "a condition variable" (condition-variable-name signal) 'signal)
(claim "a channel keeps its items"
       (begin (channel-send! queue 'third)
              (map (lambda (n) (channel-receive! queue)) '(1 2 3)))
       '(first second third))
(claim "an atomic box" (eq? (atomic-box-ref atomic) ring) #t)
(claim "a standard port is this process's" (eq? errors (current-error-port)) #t)
(claim "ports in memory" (begin (write '! writing) (list (read reading) (get-output-string writing)))
       '(two "so-far!"))
(claim "what belonged to the process is dead"
       (map dead-object? (list dead-thread dead-file dead-continuation dead-pointer origin))
       '(#t #t #t #t #f))
(claim "and raises when it is used"
       (map kind-of-failure
            (list (lambda () (thread-name dead-thread)) (lambda () (read-char dead-file))
                  (lambda () (dead-continuation 1)) (lambda () (c-ref dead-pointer))
                  (lambda () (host-apply dead-pointer 1))))
       (make-list 5 'dead-object))

(claim "C types are laid out for this machine"
       (list (c-sizeof link-type) (c-offsetof "link" 'next) (c-sizeof defined-in-passing))
       (list (* 4 (c-sizeof "void *")) (c-sizeof "void *") (* 2 (c-sizeof "long"))))
(claim "C's names are declared" (list (c-constant "ANSWER") (c-offsetof "struct passing" 'b))
       (list 42 (c-sizeof "long")))
(claim "a C function is found when it is first passed, or called"
       (list (host-apply host-twice 4) (host-twice 5))
       '(8 10))
(claim "a library is opened at its first use, if this process can open it"
       (guard (e (#t 'cannot)) (cosine 0.0))
       (guard (e (#t 'cannot)) (c-library "m") 1.0))
(claim "a callback has new code" (host-apply increment 41) 42)
(claim "a host procedure is bound again" (list ((car adders) 20 22) (eq? (car adders) host-add))
       '(42 #t))
