;;; Sorts a C array with the C library's qsort and a Scheme comparison.
(import (scheme base) (scheme write) (foster ffi))

(define-c (header "stdlib.h"))

(define numbers (c-new "int[]" '(31 4 15 9 26)))

;; The header says `const void *`, but a callback may name the type that it expects.
(define compare (c-callback "int(int *, int *)" (lambda (a b) (- (c-ref a) (c-ref b)))))

(qsort numbers (c-length numbers) (c-sizeof "int") compare)
(c-callback-release! compare)

(write (map (lambda (i) (c-ref numbers i)) '(0 1 2 3 4)))
(newline)
