;; chezscheme --optimize-level 2 --program chez.ss LIBRARY WORK
;; The works of foster.scm, for Chez Scheme.
(import (chezscheme))

(load-shared-object (car (command-line-arguments)))
(load-shared-object #f)

(define add-one (foreign-procedure "add_one" (int) int))
(define add-doubles (foreign-procedure "add_doubles" (double double) double))
(define text-length (foreign-procedure "text_length" (string) int))
(define read-int (foreign-procedure "read_int" ((* int)) int))
(define fill-shuffled (foreign-procedure "fill_shuffled" (void* int) void))
(define count-misplaced (foreign-procedure "count_misplaced" (void* int) int))
(define count-comparisons (foreign-procedure "count_comparisons" (void* int) int))
(define qsort (foreign-procedure "qsort" (void* size_t size_t void*) void))
(define-ftype body (struct (x double) (y double) (speed double)))

(define-syntax new-array
  (syntax-rules ()
    ((_ type count) (make-ftype-pointer type (foreign-alloc (* count (ftype-sizeof type)))))))

(define (check right?)
  (unless right? (error #f "a work gave the wrong answer")))

(define (call-with-int repeats)
  (do ((i 0 (fx+ i 1)) (sum 0 (add-one sum)))
      ((fx= i repeats) (check (= sum repeats)) repeats)))

(define (call-with-doubles repeats)
  (do ((i 0 (fx+ i 1)) (sum 0.0 (add-doubles sum 0.5)))
      ((fx= i repeats) (check (= sum (* 0.5 repeats))) repeats)))

(define (call-with-string repeats)
  (do ((i 0 (fx+ i 1)) (sum 0 (fx+ sum (text-length "hello, world"))))
      ((fx= i repeats) (check (= sum (* 12 repeats))) repeats)))

(define (call-with-pointer repeats)
  (let ((place (new-array int 1)))
    (ftype-set! int () place 3)
    (do ((i 0 (fx+ i 1)) (sum 0 (fx+ sum (read-int place))))
        ((fx= i repeats) (check (= sum (* 3 repeats))) repeats))))

(define compare
  (let ((code (foreign-callable (lambda (a b) (fx- (ftype-ref int () a) (ftype-ref int () b)))
                                ((* int) (* int)) int)))
    (lock-object code)
    (foreign-callable-entry-point code)))

(define (sort-numbers repeats)
  (let* ((count 10000)
         (numbers (ftype-pointer-address (new-array int count)))
         (comparisons (count-comparisons numbers count)))
    (do ((i 0 (fx+ i 1))) ((fx= i repeats) (* repeats comparisons))
      (fill-shuffled numbers count)
      (qsort numbers count (ftype-sizeof int) compare)
      (check (= (count-misplaced numbers count) 0)))))

(define (amplify! samples count gain)
  (do ((i 0 (fx+ i 1))) ((fx= i count))
    (ftype-set! float () samples i (fl* gain (ftype-ref float () samples i)))))

(define (amplify-samples repeats)
  (let* ((count 1000) (samples (new-array float count)))
    (do ((i 0 (fx+ i 1))) ((fx= i count)) (ftype-set! float () samples i (+ i 0.5)))
    (do ((i 0 (fx+ i 1))) ((fx= i repeats)) (amplify! samples count -1.0))
    (do ((i 0 (fx+ i 1))) ((fx= i count)) (check (= (ftype-ref float () samples i) (- (+ i 0.5)))))
    (* repeats count)))

(define (move! bodies count)
  (do ((i 0 (fx+ i 1))) ((fx= i count))
    (ftype-set! body (x) bodies i
                (fl+ (ftype-ref body (x) bodies i) (ftype-ref body (speed) bodies i)))))

(define (move-bodies repeats)
  (let* ((count 1000) (bodies (new-array body count)))
    (do ((i 0 (fx+ i 1))) ((fx= i count))
      (ftype-set! body (x) bodies i 0.0)
      (ftype-set! body (speed) bodies i (+ i 0.5)))
    (do ((i 0 (fx+ i 1))) ((fx= i repeats)) (move! bodies count))
    (do ((i 0 (fx+ i 1))) ((fx= i count))
      (check (= (ftype-ref body (x) bodies i) (* repeats (+ i 0.5)))))
    (* repeats count)))

(define works
  `(("int" . ,call-with-int) ("doubles" . ,call-with-doubles) ("string" . ,call-with-string)
    ("pointer" . ,call-with-pointer) ("qsort" . ,sort-numbers) ("samples" . ,amplify-samples)
    ("bodies" . ,move-bodies)))

(define monotonic-seconds (foreign-procedure "monotonic_seconds" () double))

(define (ns-a-step work repeats)
  (let* ((start (monotonic-seconds))
         (steps (work repeats))
         (seconds (- (monotonic-seconds) start)))
    (if (< seconds 0.2)
        (ns-a-step work (+ (* 2 repeats) 1))
        (/ (* 1e9 seconds) steps))))

(printf "~f\n" (ns-a-step (cdr (assoc (cadr (command-line-arguments)) works)) 1))
