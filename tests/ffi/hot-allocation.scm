;;; In machine code, a pointer or a flonum that only passes to or from C takes no room in the heap.
(import (scheme base) (foster ffi) (foster gc) (support machine-code) (support tap)
        (ffi programs probes))

(define-c (library probes) "
  double echo_double(double);
  void fill_often(void (*f)(float *, int, double), float *samples, int count, long times);
  double chain_often(double (*f)(double), double x, long times);
  long compare_often(int (*f)(const int *, const int *), const int *pair, long times);")
(define echo (c-function probes "int *echo_pointer(int *)"))

(define (bytes-allocated) (cdr (assq 'bytes-allocated (collector-statistics))))

;; The smallest object has 16 bytes. The count is coarse, since a thread takes memory in batches;
;; and it also grows during a collection, so none may be under way.
(define turns 400000)
(define (bytes-for-each-turn repeat)
  (repeat 5000)
  (collect-garbage)
  (repeat 5000)
  (let ((before (bytes-allocated)))
    (repeat turns)
    (quotient (- (bytes-allocated) before) turns)))

(define (test-free claim repeat)
  (if compiling?
      (test-assert claim (< (bytes-for-each-turn repeat) 4))
      (test-skip claim "no machine code runs here")))

(define pair (c-new "int[]" '(1 2)))
(define samples (c-new "float[4]"))

(define (comparing compare)
  (let ((f (c-callback "int(const int *, const int *)" compare)))
    (lambda (times) (compare_often f pair times))))

;;; Callbacks

(test-free "a comparator allocates nothing" (comparing (lambda (a b) (- (c-ref a) (c-ref b)))))

(define (key p) (c-ref p))
(test-free "nor does one that reads through an inlined procedure"
           (comparing (lambda (a b) (cond ((< (key a) (key b)) -1) ((> (key a) (key b)) 1) (else 0)))))

(test-free "nor one that tests for NULL" (comparing (lambda (a b) (if (and a b) (c-ref a) 0))))

(let ((fill (c-callback "void(float *, int, double)"
                        (lambda (out count gain)
                          (do ((i 0 (+ i 1))) ((= i count)) (c-set! out i (/ (* gain i) 1e199)))))))
  (test-free "nor a callback that fills a buffer" (lambda (times) (fill_often fill samples 4 times))))

;; A flonum as large as 1e200 is not an immediate.
(let ((negate (c-callback "double(double)" (lambda (x) (- x)))))
  (test-free "nor one of doubles" (lambda (times) (chain_often negate 1e200 times))))

;;; Foreign calls, and C's data

(define-syntax test-free-loop
  (syntax-rules ()
    ((_ claim expression)
     (test-free claim (lambda (times) (do ((i 0 (+ i 1))) ((= i times)) expression))))))

(define large (c-new "double[]" '(1e200)))
(define holder (c-new "int *" pair))

(test-free-loop "a double goes from memory to C and back unboxed"
                (c-set! large (- (echo_double (- (c-ref large))))))
(test-free-loop "a pointer that C returns is tested and read without an object"
                (let ((p (echo pair))) (when p (c-ref p 1))))
(test-free-loop "so is one that is read from memory" (let ((p (c-ref holder))) (when p (c-ref p 1))))

(define kept #f)
(test-assert "but pointers that escape are counted"
             (>= (bytes-for-each-turn (comparing (lambda (a b) (set! kept a) 0))) 16))

(test-end)
