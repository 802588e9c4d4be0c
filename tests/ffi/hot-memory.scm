;;; A hot c-ref, c-set! or c-address-of has the result, the error and the effect of the general path.
(import (scheme base) (srfi 1) (foster ffi) (support tap) (native differential random)
        (ffi programs hot-sites))

(seed! 1)

(c-declare "enum shade { DARK = -1, LIGHT = 1 };")

(define some-ints (c-new "int[]" '(1 2)))
(define some-text (c-new "char[]" "h\xe9;llo"))
(define negate (c-callback "long(long)" -))

(define (extremes type)
  (let ((top (expt 2 (- (* 8 (c-sizeof type)) 1))))
    (map (lambda (n) (c-cast type n)) (list top (- top 1) -1 (/ top 2) (/ top 4) (- (/ top 4) 1)))))

;; Each is (type ordinary-value unusual-value ...).
(define scalars
  (append (map (lambda (type) (cons* type 5 (extremes type)))
               '("char" "int8_t" "uint8_t" "int16_t" "uint16_t" "int32_t" "uint32_t" "int64_t"
                 "uint64_t" "enum shade"))
          `(("bool" #t #f #t)
            ("float" 1.5 -0. 1e-45 3e38 +inf.0 +nan.0)
            ("double" 1.5 -0. 5e-324 1e200 1e300 -inf.0 +nan.0)
            ("void *" ,some-ints #f ,(c-cast "void *" -1))
            ("int *" ,some-ints #f ,some-ints)
            ("const char *" ,some-text #f ,(c-new "char[]" #u8(255 0)))
            ("unary *" ,negate #f ,negate))))

(define pointer-values
  (list some-ints some-text negate (c-cast "void *" some-ints) (c-cast "const int *" some-ints)
        (c-new "double") (c-cast "int *" -1) (make-bytevector 8 0) (make-bytevector 1 0) #u8(1 2 3 4)
        (c-function "long labs(long)") -))

;;; Memory of each scalar type, T

(c-declare "typedef long unary(long);
            struct rival { double pad[3]; short x, u, row[2], grid[1][4], rest[2]; void *next; };")

(define declarations
  "struct cell# { char tag; T# x, row[3], grid[2][3]; struct { short pad; T# y; } inner[2];
                  union { uint8_t bytes[3]; T# u; }; struct cell# *next; T# *items;
                  const T# *fixed; };
   struct tail# { T# first, rest[]; };")

(define (numbered text n)
  (apply string-append
         (map (lambda (c) (if (char=? c #\#) (number->string n) (string c))) (string->list text))))

(define (declare-types! scalar n)
  (c-declare (string-append "typedef " (car scalar) (numbered " T#;" n) (numbered declarations n))))
(for-each declare-types! scalars (iota (length scalars)))

;; `spare` is all zeros, so that any view of it is safe to read, and to follow.
(define-record-type memory (make-memory scalar number elements cells spare) memory?
  (scalar scalar) (number number) (elements elements) (cells cells) (spare spare))

(define (fill! m draw)
  (define (some n) (times n draw))
  (do ((i 0 (+ i 1))) ((= i 4)) (c-set! (elements m) i (draw)))
  (do ((i 0 (+ i 1))) ((= i 2))
    (c-set! (cells m) i
            (list 'x (draw) 'row (some 3) 'grid (list (some 3) (some 3)) 'u (draw)
                  'inner (map (lambda (y) (list 7 y)) (some 2))
                  'next (and (= i 0) (c-address-of (cells m) 1))
                  'items (c-address-of (elements m) 1) 'fixed (c-address-of (elements m) 1)))))

(define (prepare-memory scalar)
  (let* ((n (list-index (lambda (other) (eq? other scalar)) scalars))
         (m (make-memory scalar n (c-new (numbered "T#[4]" n)) (c-new (numbered "struct cell#[2]" n))
                         (c-new "char[]" (* 3 (c-sizeof (numbered "struct cell#" n)))))))
    (watch! (c-cast "char *" (elements m)) (c-cast "char *" (cells m)) (spare m))
    (fill! m (lambda () (cadr scalar)))
    (let ((ordinary (save-memory)))
      (fill! m (lambda () (pick (cddr scalar))))
      (use-memory! ordinary (save-memory)))
    m))

;;; What else a site may meet

(define (first-bytes m size)
  (if (= size 0)
      (c-new "char[]" 0)
      (c-ref (c-cast (string-append "char (*)[" (number->string size) "]") (spare m)))))

(define (other-pointers m pointer pointee)
  (define (as-usual v) (c-cast (c-type-of pointer) v))
  (define size (c-sizeof pointee))
  (append (list #f 4096 "text" (make-bytevector 64 0) negate (c-cast "void *" pointer)
                (c-cast (string-append "const " pointee " *") pointer)
                (c-cast "struct rival *" (spare m)) (c-cast "int16_t *" (spare m))
                (c-cast "double *" (spare m))
                (as-usual (c-cast "uintptr_t" pointer))
                (as-usual (c-address-of (spare m) 1))
                (as-usual (c-address-of (spare m) -1)))
          (map (lambda (i) (c-address-of pointer i)) '(-2 -1 1 2 3 4 5))
          (map (lambda (size) (as-usual (first-bytes m size)))
               (list 0 (- size 1) size (+ size 1) (- (* 2 size) 1) (* 2 size)))))

(define non-indexes (list 1. 'x #f #\x1 (expt 2 64)))

;; Some of the large ones wrap around to 0 or 1, in 32 bits or when they are scaled.
(define other-indexes
  (append '(-2 -1 0 1 2 3 4) non-indexes
          (append-map (lambda (bits) (list (expt 2 bits) (- 1 (expt 2 bits))))
                      '(28 31 32 59 60 61 62))
          (list (- (expt 2 61) 1) (- (expt 2 61)) (- (expt 2 62) 1))))

;; Nothing checks an index after a pointer that was read from memory.
(define (other-steps previous step)
  (cond ((symbol? step) '(absent tag 0 #f))
        ((memq previous '(items fixed)) (append '(-1 0 2) non-indexes))
        ((eq? previous 'next) (append '(-1 0) non-indexes))
        (else other-indexes)))

;;; Paths

(define (path-differences m pointer pointee path value-to-try?)
  (define new-value (cadr (scalar m)))
  (define (along operator . last)
    (let ((usual (append (list pointer) path last)))
      (append (differences operator usual 0 (other-pointers m pointer pointee))
              (append-map (lambda (position previous step)
                            (differences operator usual position (other-steps previous step)))
                          (iota (length path) 1) (cons #f path) path))))
  (let* ((reads (along 'c-ref))
         (addresses (along 'c-address-of))
         (writes (along 'c-set! new-value))
         (exact-writes (if (and (number? new-value) (inexact? new-value)) (along 'c-set! 3) '())))
    (append reads addresses writes exact-writes
            (differences 'c-set! (append (list pointer) path (list new-value)) (+ (length path) 1)
                         (filter (lambda (v) (value-to-try?))
                                 (append numbers non-numbers pointer-values))))))

(define (test-same claim found) (test claim '() (take found (min 3 (length found)))))

(for-each (lambda (scalar)
            (let ((m (prepare-memory scalar)))
              (test-same (string-append "an array of " (car scalar))
                         (path-differences m (elements m) (numbered "T#" (number m)) '(1)
                                           (lambda () #t)))))
          scalars)

;; `start` gives the pointer from the memory, and `pointee` is the type that it points to.
(define (test-path claim start pointee path)
  (let* ((m (prepare-memory (pick scalars)))
         (pointee (numbered pointee (number m)))
         (pointer (c-cast (string-append pointee " *") (start m))))
    (test-same (string-append claim ", with " (car (scalar m)))
               (path-differences m pointer pointee path (lambda () (one-in? 8))))))

(test-path "no step" elements "T#" '())
(test-path "a flexible member's element" elements "struct tail#" '(rest 1))
(test-path "a flexible member" elements "struct tail#" '(rest))
(for-each (lambda (claim+path) (test-path (car claim+path) cells "struct cell#" (cdr claim+path)))
          '(("a member" x)
            ("an element's member" 1 x)
            ("a member's element" row 2)
            ("a nested array's element" 1 grid 1 2)
            ("a nested struct's member" inner 1 y)
            ("an anonymous union's member" 0 u)
            ("a pointer followed to a member" next x)
            ("a pointer followed to an array" next row 1)
            ("a pointer followed to an element's member" next 0 x)
            ("a null pointer on the way" next next x)
            ("a pointer followed to an element" items 1)
            ("a pointer to const, followed" fixed 1)
            ("a member that is a pointer" 1 items)
            ("a whole struct" 1)
            ("a nested struct" inner 1)
            ("a whole array" row)
            ("a row of a nested array" 1 grid 1)))

(test-end)
