;;; Draws C signatures from a seed, each with values for its parameters and its result.
;;;
;;; A type is (integer name bits signed?), (bool name), (real name), (pointer name), (void name),
;;; (struct name member ...), (union name member ...) or (array element length). Only a union's first
;;; member is used. A pointer's value is its address, and an aggregate's is a list.
(define-library (ffi programs signatures draw)
  (export signatures number result parameters returned given row-count declarations prototype
          kind name-of bits signed? scalar? parts text joined indexed)
  (import (scheme base) (scheme cxr) (scheme write) (only (srfi 1) iota list-tabulate)
          (foster ffi) (native differential random))
  (begin
    (define (text . pieces)
      (let ((port (open-output-string)))
        (let put ((piece pieces))
          (if (list? piece) (for-each put piece) (display piece port)))
        (get-output-string port)))

    (define (joined separator items)
      (if (null? items)
          '()
          (cons (car items) (map (lambda (item) (list separator item)) (cdr items)))))

    (define (indexed f items) (map f (iota (length items)) items))

    (define (map-in-order f items)
      (let loop ((items items) (done '()))
        (if (null? items) (reverse done) (loop (cdr items) (cons (f (car items)) done)))))

    ;;; Types

    (define kind car)
    (define name-of cadr)
    (define bits caddr)
    (define signed? cadddr)
    (define (scalar? type) (not (memq (kind type) '(struct union array))))
    (define (member-name i) (string->symbol (text "m" i)))

    ;; The parts of an aggregate, each as (step . type).
    (define (parts type)
      (case (kind type)
        ((array) (list-tabulate (caddr type) (lambda (i) (cons i (cadr type)))))
        ((union) (list (cons (member-name 0) (caddr type))))
        (else (indexed (lambda (i member) (cons (member-name i) member)) (cddr type)))))

    (define (integer name) (list 'integer name (* 8 (c-sizeof name)) (negative? (c-cast name -1))))
    (define integers
      (map integer '("char" "int8_t" "uint8_t" "short" "uint16_t" "int" "unsigned" "long"
                     "long long" "uint64_t")))
    (define reals '((real "float") (real "double")))
    (define pointers '((pointer "void *") (pointer "const int *") (pointer "double *")))

    (define (draw-real) (pick reals))
    (define (draw-number) (pick (if (one-in? 2) integers reals)))
    (define (draw-word)
      (case (random 12) ((0) '(bool "bool")) ((1 2 3) (pick pointers)) (else (pick integers))))
    (define (draw-scalar) (if (one-in? 2) (draw-word) (draw-real)))

    (define declared '())
    (define (aggregate keyword members)
      (let ((name (text keyword " t" (length declared))))
        (define (member i type)
          (if (eq? (kind type) 'array)
              (list (name-of (cadr type)) " " (member-name i) "[" (caddr type) "]; ")
              (list (name-of type) " " (member-name i) "; ")))
        (set! declared (cons (text name " { " (indexed member members) "};\n") declared))
        (cons keyword (cons name members))))

    (define (draw-union)
      (aggregate 'union (pick `((,(integer "int") (real "float"))
                                (,(integer "long long") (real "double"))))))
    (define (draw-member depth)
      (case (random 10)
        ((0) (let ((element (draw-number))) (list 'array element (between 1 4))))
        ((1) (if (> depth 0) (draw-struct (- depth 1)) (draw-union)))
        (else (draw-number))))
    (define (draw-struct depth)
      (aggregate 'struct (times (pick '(1 2 2 2 3 4 6)) (lambda () (draw-member depth)))))

    (seed! 20240229)
    (define aggregates
      (map-in-order (lambda (i) (if (< i 4) (draw-union) (draw-struct 1))) (iota 120)))
    (define declarations (text (reverse declared)))

    ;;; Values

    ;; Machine code may leave bignums, NULL and unusual flonums to the general path. So the first row
    ;; of values is ordinary, the second has the extremes short of those, and the last has those too.
    (define row-count 3)

    (define (draw-integer width signed? row)
      (let* ((width (if (< row 2) (min width 60) width))
             (least (if signed? (- (expt 2 (- width 1))) 0))
             (most (+ least (expt 2 width) -1)))
        (if (or (= row 0) (one-in? 5))
            (let ((digits (times 4 (lambda () (random 65536)))))
              (+ least (modulo (apply + (map * digits '(1 65536 #x100000000 #x1000000000000)))
                               (expt 2 width))))
            (pick (list least most (if signed? -1 (expt 2 (- width 1)))
                        (quotient least 2) (+ (quotient most 2) 1))))))

    (define (draw-flonum single? row)
      (let ((extremes (if single?
                          (list (* (- 2 (expt 2. -23)) (expt 2. 127)) (expt 2. -149) -16777215.)
                          '(1.7976931348623157e308 5e-324 1e200 -1e-200 -9007199254740991.))))
        (case row
          ((0) (/ (between -100000 100000) 8.))
          ((1) (pick extremes))
          (else (pick (append '(0. -0. +inf.0 -inf.0 +nan.0) (map - extremes)))))))

    (define (draw-value type row)
      (case (kind type)
        ((integer) (draw-integer (bits type) (signed? type) row))
        ((bool) (one-in? 2))
        ((real) (draw-flonum (string=? (name-of type) "float") row))
        ((pointer) (if (and (= row 2) (one-in? 2))
                       0
                       (max 1 (draw-integer (* 8 (c-sizeof "void *")) #f row))))
        ((void) 0)
        (else (map-in-order (lambda (part) (draw-value (cdr part) row)) (parts type)))))

    ;;; Signatures

    ;; `returned` has a result for each row, and `given` a list of arguments.
    (define-record-type signature (make-signature number result parameters returned given) signature?
      (number number) (result result) (parameters parameters) (returned returned) (given given))

    (define (sometimes-aggregate odds) (if (one-in? odds) (pick aggregates) (draw-scalar)))

    ;; Of every five, three have only scalars, and one of those has mostly one class of register.
    (define (draw-signature number)
      (let* ((only-scalars? (< (modulo number 5) 3))
             (usual (if (= (modulo number 5) 0) (pick (list draw-word draw-real)) draw-scalar))
             (result (cond ((not only-scalars?) (sometimes-aggregate 2))
                           ((one-in? 12) '(void "void"))
                           (else (draw-scalar))))
             (parameters (times (modulo number 21)
                                (lambda ()
                                  (cond ((not only-scalars?) (sometimes-aggregate 4))
                                        ((one-in? 8) (draw-scalar))
                                        (else (usual))))))
             (returned (map-in-order (lambda (row) (draw-value result row)) (iota row-count))))
        (define (draw-arguments row) (map-in-order (lambda (type) (draw-value type row)) parameters))
        (make-signature number result parameters returned
                        (map-in-order draw-arguments (iota row-count)))))

    (define signatures (map-in-order draw-signature (iota 420)))

    ;; The text that declares `name`, from the texts of the types.
    (define (prototype result name parameters)
      (text result " " name "("
            (if (null? parameters)
                "void"
                (joined ", " (indexed (lambda (i type) (list type " a" i)) parameters)))
            ")"))))
