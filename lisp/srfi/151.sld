;;; SRFI 151: bitwise operations on exact integers. The core is in runtime/primitives/bitwise.c.
(define-library (srfi 151)
  (reaches nothing)
  (export bitwise-not bitwise-and bitwise-ior bitwise-xor bitwise-eqv bitwise-nand bitwise-nor
          bitwise-andc1 bitwise-andc2 bitwise-orc1 bitwise-orc2
          arithmetic-shift bit-count integer-length bitwise-if
          bit-set? copy-bit bit-swap any-bit-set? every-bit-set? first-set-bit
          bit-field bit-field-any? bit-field-every? bit-field-clear bit-field-set
          bit-field-replace bit-field-replace-same bit-field-rotate bit-field-reverse
          bits->list list->bits bits->vector vector->bits bits
          bitwise-fold bitwise-for-each bitwise-unfold make-bitwise-generator)
  (import (scheme base)
          (only (foster private primitives)
                %wrong-type bitwise-not bitwise-and bitwise-ior bitwise-xor arithmetic-shift
                bit-count integer-length bit-set? first-set-bit))
  (begin
    (define (check-natural who n)
      (unless (and (exact-integer? n) (>= n 0))
        (%wrong-type who "an exact integer that is not negative" n)))

    (define (bitwise-eqv . integers)
      "The bits that are clear in an even number of the integers."
      (let ((odd-ones (apply bitwise-xor integers)))
        (if (odd? (length integers)) odd-ones (bitwise-not odd-ones))))

    (define (bitwise-nand i j)
      "The bits that are clear in i or in j."
      (bitwise-not (bitwise-and i j)))

    (define (bitwise-nor i j)
      "The bits that are clear in both i and j."
      (bitwise-not (bitwise-ior i j)))

    (define (bitwise-andc1 i j)
      "The bits that are clear in i and set in j."
      (bitwise-and (bitwise-not i) j))

    (define (bitwise-andc2 i j)
      "The bits that are set in i and clear in j."
      (bitwise-and i (bitwise-not j)))

    (define (bitwise-orc1 i j)
      "The bits that are clear in i or set in j."
      (bitwise-ior (bitwise-not i) j))

    (define (bitwise-orc2 i j)
      "The bits that are set in i or clear in j."
      (bitwise-ior i (bitwise-not j)))

    (define (bitwise-if mask i j)
      "The bits of i where the mask is set, and those of j elsewhere."
      (bitwise-xor j (bitwise-and mask (bitwise-xor i j))))

    (define (copy-bit index i set?)
      "i, with that bit set if set? is true, and otherwise clear."
      (if (eq? (bit-set? index i) (and set? #t))
          i
          (bitwise-xor i (arithmetic-shift 1 index))))

    (define (bit-swap index1 index2 i)
      "i, with those two bits exchanged."
      (copy-bit index1 (copy-bit index2 i (bit-set? index1 i)) (bit-set? index2 i)))

    (define (any-bit-set? test-bits i)
      "Whether any bit that is set in test-bits is set in i."
      (not (zero? (bitwise-and test-bits i))))

    (define (every-bit-set? test-bits i)
      "Whether every bit that is set in test-bits is set in i."
      (= test-bits (bitwise-and test-bits i)))

    (define (field-mask who start end)
      (check-natural who start)
      (unless (and (exact-integer? end) (>= end start))
        (%wrong-type who "an end that is not below the start" end))
      (arithmetic-shift (- (arithmetic-shift 1 (- end start)) 1) start))

    (define (field-of who i start end)
      (arithmetic-shift (bitwise-and i (field-mask who start end)) (- start)))

    (define (bit-field i start end)
      "The bits of i from start up to end, moved down to bit 0."
      (field-of 'bit-field i start end))

    (define (bit-field-any? i start end)
      "Whether any bit of i from start up to end is set."
      (any-bit-set? (field-mask 'bit-field-any? start end) i))

    (define (bit-field-every? i start end)
      "Whether every bit of i from start up to end is set."
      (every-bit-set? (field-mask 'bit-field-every? start end) i))

    (define (bit-field-clear i start end)
      "i, with the bits from start up to end clear."
      (bitwise-andc2 i (field-mask 'bit-field-clear start end)))

    (define (bit-field-set i start end)
      "i, with the bits from start up to end set."
      (bitwise-ior i (field-mask 'bit-field-set start end)))

    (define (bit-field-replace dest source start end)
      "dest, with the lowest bits of source in place of those from start up to end."
      (let ((mask (field-mask 'bit-field-replace start end)))
        (bitwise-if mask (arithmetic-shift source start) dest)))

    (define (bit-field-replace-same dest source start end)
      "dest, with the bits from start up to end taken from the same places of source."
      (bitwise-if (field-mask 'bit-field-replace-same start end) source dest))

    (define (bit-field-rotate i count start end)
      "i, with the bits from start up to end rotated left by count places."
      (let* ((field (field-of 'bit-field-rotate i start end))
             (width (- end start))
             (left (modulo count (max width 1))))
        (bit-field-replace i
                           (bitwise-ior (arithmetic-shift field left)
                                        (arithmetic-shift field (- left width)))
                           start end)))

    ;; The integer whose bits are (bit? index), for each index from `start` up to `end`. Halving
    ;; keeps a long one from taking quadratic time.
    (define (tabulate-bits bit? start end)
      (case (- end start)
        ((0) 0)
        ((1) (if (bit? start) 1 0))
        (else (let ((middle (quotient (+ start end) 2)))
                (bitwise-ior (tabulate-bits bit? start middle)
                             (arithmetic-shift (tabulate-bits bit? middle end)
                                               (- middle start)))))))

    (define (bit-field-reverse i start end)
      "i, with the bits from start up to end in reverse order."
      (let* ((field (field-of 'bit-field-reverse i start end))
             (top (- end start 1))
             (reversed (tabulate-bits (lambda (index) (bit-set? (- top index) field)) 0 (+ top 1))))
        (bit-field-replace i reversed start end)))

    (define (vector-of-bits who i optional)
      (let ((size (if (pair? optional) (car optional) (integer-length i))))
        (check-natural who size)
        (do ((booleans (make-vector size #f))
             (index 0 (+ index 1)))
            ((= index size) booleans)
          (vector-set! booleans index (bit-set? index i)))))

    (define (bits->vector i . size)
      "The bits of i as booleans, lowest first: as many as it needs, unless a size is given."
      (vector-of-bits 'bits->vector i size))

    (define (bits->list i . size)
      "The bits of i as booleans, lowest first: as many as it needs, unless a size is given."
      (vector->list (vector-of-bits 'bits->list i size)))

    (define (vector->bits booleans)
      "The integer whose bits, lowest first, are the vector's booleans."
      (tabulate-bits (lambda (index) (vector-ref booleans index)) 0 (vector-length booleans)))

    (define (list->bits booleans)
      "The integer whose bits, lowest first, are the list's booleans."
      (vector->bits (list->vector booleans)))

    (define (bits . booleans)
      "The integer whose bits, lowest first, are the arguments."
      (list->bits booleans))

    (define (bitwise-fold procedure seed i)
      "Calls (procedure bit result) on each bit of i, lowest first, and gives the last result."
      (do ((end (integer-length i))
           (index 0 (+ index 1))
           (result seed (procedure (bit-set? index i) result)))
          ((= index end) result)))

    (define (bitwise-for-each procedure i)
      "Calls the procedure on each bit of i, as a boolean, lowest first."
      (do ((end (integer-length i))
           (index 0 (+ index 1)))
          ((= index end))
        (procedure (bit-set? index i))))

    (define (bitwise-unfold stop? mapper successor seed)
      "The integer whose bits, lowest first, are (mapper seed) for each seed until stop? holds."
      (let loop ((seed seed) (booleans '()))
        (if (stop? seed)
            (list->bits (reverse booleans))
            (let ((bit (mapper seed)))
              (loop (successor seed) (cons bit booleans))))))

    (define (make-bitwise-generator i)
      "A procedure that gives the next bit of i, as a boolean, at each call, without end."
      (let ((index -1))
        (lambda ()
          (set! index (+ index 1))
          (bit-set? index i))))))
