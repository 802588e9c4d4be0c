;;; SRFI 27: sources of random numbers. Threads may share any source. The generator is in
;;; runtime/primitives/random.c.
(define-library (srfi 27)
  (reaches nothing)
  (export random-integer random-real default-random-source make-random-source random-source?
          random-source-state-ref random-source-state-set!
          random-source-randomize! random-source-pseudo-randomize!
          random-source-make-integers random-source-make-reals)
  (import (scheme base)
          (only (foster private primitives)
                %wrong-type %make-generator %generator-seed! %generator-randomize! %generator-save
                %generator-restore! %generator-integer %generator-real))
  (begin
    (define-record-type random-source
      (wrap-generator generator)
      source?
      (generator source-generator))

    (define (generator-of who source)
      (if (source? source)
          (source-generator source)
          (%wrong-type who "a random source" source)))

    (define (make-random-source)
      "A new random source. Each starts in the same state."
      (wrap-generator (%make-generator)))

    (define (random-source? object)
      "Whether the object is a random source."
      (source? object))

    (define default-random-source (make-random-source))
    (define default-generator (source-generator default-random-source))

    (define (draw-integer generator n)
      (if (and (exact-integer? n) (> n 0))
          (%generator-integer generator n)
          (%wrong-type 'random-integer "a positive exact integer" n)))

    (define (random-integer n)
      "A random integer from 0 up to, but not including, n, from the default source."
      (draw-integer default-generator n))

    (define (random-real)
      "A random flonum strictly between 0 and 1, from the default source."
      (%generator-real default-generator))

    (define (random-source-state-ref source)
      "The source's state, as data that can be written and read back."
      (list 'xoshiro256** (%generator-save (generator-of 'random-source-state-ref source))))

    (define (random-source-state-set! source state)
      "Puts the source in a state that random-source-state-ref gave."
      (let ((generator (generator-of 'random-source-state-set! source)))
        (unless (and (list? state)
                     (= (length state) 2)
                     (eq? (car state) 'xoshiro256**)
                     (%generator-restore! generator (cadr state)))
          (%wrong-type 'random-source-state-set! "a random source's state" state))))

    (define (random-source-randomize! source)
      "Puts the source in a state that the operating system chooses at random."
      (%generator-randomize! (generator-of 'random-source-randomize! source)))

    (define (random-source-pseudo-randomize! source i j)
      "Puts the source at the start of a stream that depends on the integers i and j alone."
      (define who 'random-source-pseudo-randomize!)
      (define (spelled n)
        (if (exact-integer? n) (number->string n 16) (%wrong-type who "an exact integer" n)))
      (%generator-seed! (generator-of who source)
                        (string->utf8 (string-append (spelled i) " " (spelled j)))))

    (define (random-source-make-integers source)
      "A procedure like random-integer, which draws from that source."
      (let ((generator (generator-of 'random-source-make-integers source)))
        (lambda (n) (draw-integer generator n))))

    ;; How far apart the results of %generator-real are.
    (define flonum-unit (expt 2. -53))

    (define (fractions generator unit)
      (let ((steps (ceiling (/ (exact unit)))))
        (lambda () (/ (+ 1 (%generator-integer generator (- steps 1))) steps))))

    (define (flonums-near next-fraction)
      (lambda ()
        (let retry ()
          (let ((x (inexact (next-fraction))))
            (if (< 0 x 1) x (retry))))))

    (define (random-source-make-reals source . optional)
      "A procedure like random-real. Given a unit, its results are no further apart, and as exact."
      (let ((generator (generator-of 'random-source-make-reals source))
            (unit (if (pair? optional) (car optional) flonum-unit)))
        (cond ((not (and (real? unit) (< 0 unit 1)))
               (%wrong-type 'random-source-make-reals "a unit between 0 and 1" unit))
              ((exact? unit) (fractions generator unit))
              ((< unit flonum-unit) (flonums-near (fractions generator unit)))
              (else (lambda () (%generator-real generator))))))))
