;;; Compares a call site that is hot with the same call through apply, which takes the general path.
;;; Each site is a new procedure, which gets hot on good arguments and then meets others.
(define-library (ffi programs hot-sites)
  (export define-operator watch! save-memory use-memory! differences numbers non-numbers)
  (import (scheme base) (scheme eval) (scheme process-context) (scheme repl) (srfi 1)
          (only (srfi 152) string-contains) (foster control) (foster ffi)
          (native differential random))
  (begin
    (define calls-until-hot 400)
    (define trials-for-each-site 6) ; after eight misses, its machine code would be dropped

    ;; Only a sample of the sites is tried under stress, which collects several times for each new
    ;; procedure, and under qemu, which translates each.
    (define odds
      (cond ((string-contains (or (get-environment-variable "FOSTER_OPTIONS") "") "gc-stress") 100)
            ((equal? (get-environment-variable "TEST_EMULATOR") "qemu") 5)
            (else 1)))
    (define (chosen?) (one-in? odds))

    ;;; Values to try

    (define (around n) (list (- n 1) n (- n) (- (- n) 1)))

    (define numbers
      (append '(0 1 2 -1 1/3 1+i 0. -0. 1. 0.1 1e-46 1e-320 1e30 1e39 1e200 -1e300 +inf.0 -inf.0 +nan.0)
              ;; The last double that rounds to a float, and the first that overflows one.
              '(3.4028235677973362e38 3.4028235677973366e38 -3.4028235677973366e38)
              ;; The first becomes another float if it is not first rounded to a double.
              (list (+ (expt 2 59) (expt 2 35) 1) (+ (expt 2 53) 1) (expt 10 39) (expt 10 400))
              (append-map (lambda (bits) (around (expt 2 bits))) '(7 8 15 16 31 32 61 62 63 64))))

    (define non-numbers (list #t #f #\a #\x80 #\x3bb #\x10ffff 'x '()))

    ;;; The memory that a call may change

    (define copy-memory (c-function "void *memcpy(void *, const void *, size_t)"))
    (define watched '())
    (define ordinary '())
    (define unusual '())

    ;; Each is a pointer to bytes, with bounds.
    (define (watch! . pointers)
      (set! watched pointers)
      (use-memory! (save-memory) (save-memory)))

    (define (save-memory) (map (lambda (bytes) (c-bytes bytes (c-length bytes))) watched))

    (define (restore-memory! saved)
      (for-each (lambda (bytes old) (copy-memory bytes old (bytevector-length old))) watched saved))

    ;; What the memory holds while a site gets hot, and in the trials afterwards.
    (define (use-memory! for-warming for-trials)
      (set! ordinary for-warming)
      (set! unusual for-trials))

    ;;; What a call does

    ;; The error for a distant element tells both of a pointer's bounds.
    (define (bounds pointer)
      (guard (raised ((error-object? raised) (error-object-message raised)))
        (and (c-length pointer) (c-ref pointer 1000000))))

    (define (described v)
      (if (c-pointer? v) (list (c-type->string (c-type-of v)) (c-cast "uintptr_t" v) (bounds v)) v))

    (define (outcome procedure arguments)
      (guard (raised ((error-object? raised)
                      (cons* (error-object-kind raised) (error-object-message raised)
                             (map described (error-object-irritants raised)))))
        (described (apply procedure arguments))))

    (define (effects procedure arguments)
      (restore-memory! unusual)
      (let ((result (outcome procedure arguments)))
        (cons result (save-memory))))

    ;;; Sites. The form of an argument is variable, constant or computed.

    (define top-level (interaction-environment))
    (eval '(import (foster ffi)) top-level)

    (define (define-operator name procedure) (eval `(define ,name ',procedure) top-level))

    (define (can-be-constant? v) (or (number? v) (symbol? v) (boolean? v) (char? v) (string? v)))

    (define (draw-form v varies?)
      (cond ((and (not varies?) (can-be-constant? v) (not (one-in? (if (symbol? v) 8 2)))) 'constant)
            ((and (number? v) (one-in? 3)) 'computed)
            (else 'variable)))

    (define (site-source operator forms arguments)
      (let* ((names (take '(a b c d e f g h i j) (length forms)))
             (call (cons operator
                         (map (lambda (form name v)
                                (case form ((constant) `',v) ((computed) `(- (- ,name))) (else name)))
                              forms names arguments))))
        `(lambda ,names
           ,(case (random 3)
              ((0) call)
              ((1) `(let ((result ,call)) (if result result #f)))
              (else `(let ((result ,call))
                       (if (number? result) (- (- result)) result)))))))

    (define (through-apply operator forms)
      (let ((procedure (eval operator top-level)))
        (lambda arguments
          (apply procedure
                 (map (lambda (form v) (if (eq? form 'computed) (- (- v)) v)) forms arguments)))))

    (define (warm-up site arguments)
      (restore-memory! ordinary)
      (do ((i 0 (+ i 1))) ((= i calls-until-hot))
        (guard (raised ((error-object? raised) #f)) (apply site arguments))))

    ;; Lists (source arguments general hot) for each trial that has other effects at a new site.
    (define (try-site operator forms usual trials)
      (let* ((general (through-apply operator forms))
             (source (site-source operator forms usual))
             (site (eval source top-level)))
        (warm-up site usual)
        (filter-map (lambda (arguments)
                      (let* ((wanted (effects general arguments)) (got (effects site arguments)))
                        (and (not (equal? wanted got))
                             (list source (map described arguments) (car wanted)
                                   (if (equal? (car wanted) (car got)) 'other-memory (car got))))))
                    (append (list usual) trials (list usual)))))

    (define (replaced items position item)
      (append (take items position) (list item) (drop items (+ position 1))))

    (define (in-groups items)
      (if (<= (length items) trials-for-each-site)
          (list items)
          (cons (take items trials-for-each-site) (in-groups (drop items trials-for-each-site)))))

    ;; Tries each of `others` in place of the argument at `position`, at sites that are hot on the
    ;; `usual` arguments. A few are also tried as constants. Lists what differed.
    (define (differences operator usual position others)
      (define (draw-forms)
        (map (lambda (i v) (draw-form v (= i position))) (iota (length usual)) usual))
      (define (with other) (replaced usual position other))
      (define (as-variables group)
        (if (chosen?) (try-site operator (draw-forms) usual (map with group)) '()))
      (define (as-constant other)
        (if (and (can-be-constant? other) (one-in? 12) (chosen?))
            (try-site operator (replaced (draw-forms) position 'constant) (with other) '())
            '()))
      (let ((found (append-map as-variables (in-groups (shuffle others)))))
        (append found (append-map as-constant others))))))
