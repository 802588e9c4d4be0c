;;; A hot loop over C's data checks each access, and sees each store, wherever its machine code has
;;; moved the checks or the loads.
(import (scheme base) (srfi 1) (foster ffi) (support tap) (ffi programs probes))

(c-declare "struct body { double x, speed; };
            struct link { int number; struct link *next; const char *name; };")

(define (elements p) (list-tabulate (c-length p) (lambda (i) (c-ref p i))))
(define (message-of thunk) (guard (raised (#t (error-object-message raised))) (thunk)))
(define (warm thunk) (do ((i 0 (+ i 1))) ((= i 1000)) (thunk)))

;;; Leaving a loop early

(define (amplify! samples from to gain)
  (do ((i from (+ i 1))) ((>= i to)) (c-set! samples i (* gain (c-ref samples i)))))

;; Gives the error's message, or #f, and then the elements.
(define (amplified samples from to gain)
  (let ((ordinary (c-new "float[4]")))
    (warm (lambda () (amplify! ordinary 0 4 1.)))
    (let ((message (message-of (lambda () (amplify! samples from to gain) #f))))
      (cons message (elements samples)))))

(define (floats . items) (c-new "float[]" items))

(test "a loop that runs off the end has made its stores"
      '("c-ref: 4 bytes at offset 12 are out of bounds: the memory has 12 bytes" 2. 4. 6.)
      (amplified (floats 1 2 3) 0 5 2.))
(test "one that starts too early has made none"
      '("c-ref: 4 bytes at offset -4 are out of bounds: the memory has 12 bytes" 1. 2. 3.)
      (amplified (floats 1 2 3) -1 3 2.))
(test "one that overflows a float stops there"
      '("c-set!: expected a number in the range of float, got" 1024. 1.2676506002282294e30 3.)
      (amplified (floats 1/1048576 (expt 2 100) 3) 0 3 (expt 2. 30)))
(test "one that takes no turn does not look at its pointer" 'fine
      (begin (amplify! #f 0 0 2.) (amplify! "text" 5 5 2.) 'fine))
(test "the same loop serves doubles" '(#f 1e300 2e300)
      (amplified (c-new "double[]" '(1 2)) 0 2 1e300))
(test "and integers" '(#f 3 6) (amplified (c-new "int[]" '(1 2)) 0 2 3))
(test "but not const memory" '("c-set!: cannot write to const memory, through" 1.)
      (amplified (c-cast "const float *" (floats 1)) 0 1 2.))

(test "a count that outgrows its type stops at the limit" 32767
      (let ((count (c-new "int16_t")))
        (message-of (lambda () (let loop () (c-set! count (+ (c-ref count) 1)) (loop))))
        (c-ref count)))

(test "a sum of words grows into a bignum" (* 1000 (- (expt 2 64) 1))
      (let ((words (c-new "uint64_t[]" (append (make-list 1000 0)
                                               (make-list 1000 (- (expt 2 64) 1))))))
        (do ((i 0 (+ i 1)) (sum 0 (+ sum (c-ref words i)))) ((= i 2000) sum))))

;;; A pointer that changes

(define (sum-switching first second)
  (do ((i 0 (+ i 1)) (p first (if (= i 1000) second p)) (sum 0 (+ sum (c-ref p 1))))
      ((= i 2001) sum)))

(test "a loop's pointer may change its type" 1501.
      (sum-switching (c-new "int[]" '(0 1)) (c-new "double[]" '(0 0.5))))
(test-error "or its bounds" "out of bounds" (sum-switching (c-new "int[2]") (c-new "int[1]")))
(test-error "or become null" "null" (sum-switching (c-new "int[2]") #f))
(test-error "or step past the end" "offset 4000 are out of bounds"
            (let loop ((p (c-new "int[1000]"))) (c-ref p) (loop (c-address-of p 1))))

(define current (c-new "int" 1))
(test "so may a variable that the loop assigns" 1501.
      (do ((i 0 (+ i 1)) (sum 0 (+ sum (c-ref current)))) ((= i 2001) sum)
        (when (= i 1001) (set! current (c-new "float" 0.5)))))

(define chain
  (fold (lambda (n next) (c-new "struct link" (list n next))) #f (iota 1000 1)))
(test "a loop follows a list to its end" 500500
      (do ((p chain (c-ref p 'next)) (sum 0 (+ sum (c-ref p 'number)))) ((not p) sum)))
(test-error "and no further" "the pointer is null"
            (let loop ((p chain)) (c-ref p 'next 'number) (loop (c-ref p 'next))))

;;; Stores that another access must see

(define (after-many procedure) (do ((i 0 (+ i 1)) (result #f (procedure i))) ((= i 1001) result)))

(test "a store shows through a pointer of another type" '(#x44798000 #x447a0000)
      (let* ((number (c-new "float")) (bits (c-cast "uint32_t *" number)))
        (after-many (lambda (i)
                      (c-set! number (- i 2.))
                      (let ((before (c-ref bits)))
                        (c-set! number (* i 1.))
                        (list before (c-ref bits)))))))
(test "and through the bytevector that it lies in" '(232 1)
      (let* ((bytes (make-bytevector 1 0)) (p (c-cast "uint8_t *" bytes)))
        (after-many (lambda (i)
                      (c-set! p (modulo i 256))
                      (let ((seen (bytevector-u8-ref bytes 0)))
                        (bytevector-u8-set! bytes 0 1)
                        (list seen (c-ref p)))))))
(test "a float is read back as it was rounded" 0.10000000149011612
      (let ((p (c-new "float"))) (after-many (lambda (i) (c-set! p 0.1) (c-ref p)))))
(test "a path follows the pointer that was stored last" '(1 2)
      (let ((head (c-new "struct link"))
            (one (c-new "struct link" '(1)))
            (two (c-new "struct link" '(2))))
        (after-many (lambda (i)
                      (c-set! head 'next one)
                      (let ((before (c-ref head 'next 'number)))
                        (c-set! head 'next two)
                        (list before (c-ref head 'next 'number)))))))
(test "a load after a foreign call sees what C stored" 1
      (let ((calls (c-variable probes "uint8_t probe_calls"))
            (echo (c-function probes "double echo_double(double)")))
        (after-many (lambda (i)
                      (let ((before (c-ref calls)))
                        (echo 0.)
                        (modulo (- (c-ref calls) before) 256))))))
(test "members of an array's elements move apart" '(1001. 2002. 2.)
      (let ((bodies (c-new "struct body[]" '((0 1) (0 2)))))
        (after-many (lambda (turn)
                      (do ((i 0 (+ i 1))) ((= i 2))
                        (c-set! bodies i 'x (+ (c-ref bodies i 'x) (c-ref bodies i 'speed))))))
        (list (c-ref bodies 0 'x) (c-ref bodies 1 'x) (c-ref bodies 1 'speed))))

;;; Strings

(define (rename! links name)
  (let ((link (c-ref links 1))) (c-set! link 'name name) (c-ref link 'name)))
(let ((links (c-new "struct link[2]")))
  (warm (lambda () (rename! links #f)))
  (test "a pointer from a hot c-ref knows that its memory can keep a string" "new"
        (rename! links "new"))
  (test-error "or that it cannot" "alive"
              (rename! (c-cast "struct link *" (c-cast "uintptr_t" links)) "new")))

;;; Redefinition

(define read-from c-ref)
(define (read-second p) (list (read-from p 1)))
(test "a hot call of c-ref sees its variable assigned" '((2) (1))
      (let ((p (c-new "int[]" '(1 2))))
        (warm (lambda () (read-second p)))
        (let ((before (read-second p)))
          (set! read-from (lambda (p i) i))
          (list before (read-second p)))))

(test-end)
