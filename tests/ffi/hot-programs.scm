;;; hot-programs.scm [FIRST-SEED COUNT]
;;; Generated procedures that use C's data and functions do the same once they are hot, whether Scheme
;;; or C calls them, as they do when each of those uses goes through apply.
(import (scheme base) (scheme eval) (scheme process-context) (scheme repl) (srfi 1) (foster ffi)
        (support tap) (native differential random) (ffi programs generate) (ffi programs probes))

(c-declare "struct node { int count, after_count; double weight; float single; int8_t tiny;
                          bool marked; int64_t large; int row[3]; struct node *next; int *items; };
            struct rival { double count, after_count; int weight, single, tiny, marked, large;
                           float row[2]; struct node *next; int *items; };")

;;; Memory. A pointer is only ever to one of the first four nodes, but may be indexed by 1.

(define nodes (c-new "struct node[5]"))
(define rivals (c-new "struct rival[2]"))
(define ints (c-new "int[2]"))
(define regions (map (lambda (pointer) (c-cast "char *" pointer)) (list nodes rivals ints)))

(define (save-memory) (map (lambda (bytes) (c-bytes bytes (c-length bytes))) regions))

(define copy-memory (c-function "void *memcpy(void *, const void *, size_t)"))
(define (restore-memory! saved)
  (for-each (lambda (bytes old) (copy-memory bytes old (bytevector-length old))) regions saved))

(define (node i) (c-address-of nodes i))

(define ordinary-memory
  (do ((i 0 (+ i 1))) ((= i 5) (save-memory))
    (c-set! nodes i (list i 7 (/ i 2.) 0.25 (- i) (odd? i) i '(2 1 0) (node (modulo (+ i 1) 4)) ints))
    (c-set! rivals (modulo i 2) (list 1 2 3 4 5 6 7 '(8 9) (node 0) ints))))

(define unusual-memory
  (begin (c-set! nodes 1 'next #f)
         (c-set! nodes 2 'items #f)
         (c-set! nodes 2 'large (- (expt 2 63) 1))
         (c-set! nodes 3 'weight 1e200)
         (c-set! nodes 0 'tiny 127)
         (save-memory)))

;;; What a procedure may call

(define notes '())

(define (through-apply procedure) (lambda arguments (apply procedure arguments)))

(define c-operators
  `((c-ref . ,c-ref) (c-set! . ,c-set!) (c-address-of . ,c-address-of)
    (echo-integer . ,(c-function probes "int32_t echo_int32_t(int32_t)"))
    (echo-double . ,(c-function probes "double echo_double(double)"))
    (echo-float . ,(c-function probes "float echo_float(float)"))
    (echo-node . ,(c-function probes "struct node *echo_pointer(struct node *)"))
    (mix . ,(c-function probes "double mix(int8_t, const char *, double, const char *, float,
                                           uint16_t, const int *, bool, const char *)"))))

(define helpers
  '((define (itself v) v)
    (define (noted v) (note! v) v)
    (define (opaque v) (apply values (list v)))
    (define (second-next p) (c-ref p 'next 'next))
    (define (sum-of-row p) (do ((i 0 (+ i 1)) (sum 0 (+ sum (c-ref p 'row i)))) ((= i 3) sum)))))

(define top-level (interaction-environment))
(eval '(import (only (foster ffi) c-pointer=?)) top-level)
(for-each (lambda (entry) (eval `(define ,(car entry) ',(cdr entry)) top-level))
          `((nodes . ,nodes) (ints . ,ints) (note! . ,(lambda (v) (set! notes (cons v notes))))
            ,@c-operators))
(for-each (lambda (definition) (eval definition top-level)) helpers)

(define (general-version source)
  (apply (eval `(lambda ,(map car c-operators) ,@helpers ,source) top-level)
         (map (lambda (entry) (through-apply (cdr entry))) c-operators)))

;;; Running one

;; A pointer is described by its type, its address, its bounds, and which note is the same object.
(define (described v)
  (if (c-pointer? v)
      (list (c-type-of v) (c-cast "uintptr_t" v) (c-length v) (length (or (memq v notes) '())))
      v))

(define (effects procedure arguments memory)
  (restore-memory! memory)
  (set! notes '())
  (let ((failure (guard (raised ((error-object? raised)
                                 (cons (error-object-message raised)
                                       (map described (error-object-irritants raised)))))
                   (apply procedure arguments)
                   #f)))
    (list failure (map described notes) (save-memory))))

(define (draw-arguments unusual? from-c?)
  (define (either usual . others) (if (and unusual? (one-in? 5)) (pick others) usual))
  (define (draw-node)
    (let ((usual (node (random 4))))
      (if from-c?
          (either usual #f)
          (either usual #f rivals (without-bounds usual) (c-cast "const struct node *" usual)))))
  (list (draw-node) (draw-node) (either (random 3) 3 5)
        (either 1.5 1e200 +nan.0 -0. (if from-c? 1e30 2)) (either #f #t)))

(define (without-bounds p) (and p (c-cast "struct node *" (c-cast "uintptr_t" p))))

(define callback-type "void (*)(struct node *, struct node *, int, double, bool)")
(define (from-c procedure) (c-function (c-cast callback-type (c-callback callback-type procedure))))
(define (as-if-from-c procedure)
  (lambda (p q . others) (apply procedure (without-bounds p) (without-bounds q) others)))

;; Gives #f, or else (seed source arguments general hot) for the first turn that differs.
(define (difference seed)
  (seed! seed)
  (let* ((source (draw-procedure))
         (from-c? (odd? seed))
         (general ((if from-c? as-if-from-c values) (general-version source)))
         (hot ((if from-c? from-c values) (eval source top-level))))
    (let loop ((turn 0))
      (and (< turn 1200)
           (let* ((unusual? (and (> turn 400) (one-in? 4)))
                  (arguments (draw-arguments unusual? from-c?))
                  (memory (if (and unusual? (one-in? 2)) unusual-memory ordinary-memory))
                  (got (effects hot arguments memory))
                  (wanted (if (> turn 300) (effects general arguments memory) got)))
             (if (equal? got wanted)
                 (loop (+ turn 1))
                 (list seed source (map described arguments) (take wanted 2) (take got 2))))))))

(define seeds
  (cond ((pair? (cdr (command-line)))
         (iota (string->number (third (command-line))) (string->number (second (command-line)))))
        ((equal? (get-environment-variable "TEST_EMULATOR") "qemu") (iota 12 1))
        (else (iota 40 1))))

(for-each (lambda (seed) (test (string-append "seed " (number->string seed)) #f (difference seed)))
          seeds)
(test-end)
