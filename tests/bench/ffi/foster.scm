;;; foster.scm LIBRARY WORK
;;; Prints the nanoseconds that Foster takes for one step of a work that calls C or uses C's data.
;;; A work is given an odd number of repeats, checks its answer, and returns how many steps it took.
(import (scheme base) (scheme process-context) (scheme time) (scheme write) (foster ffi))

(define-c (library (list-ref (command-line) 1))
  "int add_one(int number);
   double add_doubles(double a, double b);
   int text_length(const char *text);
   int read_int(const int *place);
   void fill_shuffled(int *numbers, int count);
   int count_misplaced(const int *numbers, int count);
   int count_comparisons(int *numbers, int count);")

(define-c "void qsort(void *base, size_t count, size_t size,
                      int (*compare)(const int *, const int *));
           struct body { double x, y, speed; };")

(define (check right?)
  (unless right? (error "a work gave the wrong answer")))

(define (call-with-int repeats)
  (do ((i 0 (+ i 1)) (sum 0 (add_one sum)))
      ((= i repeats) (check (= sum repeats)) repeats)))

(define (call-with-doubles repeats)
  (do ((i 0 (+ i 1)) (sum 0.0 (add_doubles sum 0.5)))
      ((= i repeats) (check (= sum (* 0.5 repeats))) repeats)))

(define (call-with-string repeats)
  (do ((i 0 (+ i 1)) (sum 0 (+ sum (text_length "hello, world"))))
      ((= i repeats) (check (= sum (* 12 repeats))) repeats)))

(define (call-with-pointer repeats)
  (let ((place (c-new "int[]" '(3))))
    (do ((i 0 (+ i 1)) (sum 0 (+ sum (read_int place))))
        ((= i repeats) (check (= sum (* 3 repeats))) repeats))))

(define (sort-numbers repeats)
  (let* ((count 10000)
         (numbers (c-new "int[]" count))
         (comparisons (count_comparisons numbers count)))
    (do ((i 0 (+ i 1))) ((= i repeats) (* repeats comparisons))
      (fill_shuffled numbers count)
      (qsort numbers count (c-sizeof "int") (lambda (a b) (- (c-ref a) (c-ref b))))
      (check (= (count_misplaced numbers count) 0)))))

(define (amplify! samples count gain)
  (do ((i 0 (+ i 1))) ((= i count))
    (c-set! samples i (* gain (c-ref samples i)))))

;; With a gain of -1, no number of repeats makes a sample overflow or become subnormal.
(define (amplify-samples repeats)
  (let* ((count 1000) (samples (c-new "float[]" count)))
    (do ((i 0 (+ i 1))) ((= i count)) (c-set! samples i (+ i 0.5)))
    (do ((i 0 (+ i 1))) ((= i repeats)) (amplify! samples count -1.0))
    (do ((i 0 (+ i 1))) ((= i count)) (check (= (c-ref samples i) (- (+ i 0.5)))))
    (* repeats count)))

(define (move! bodies count)
  (do ((i 0 (+ i 1))) ((= i count))
    (c-set! bodies i 'x (+ (c-ref bodies i 'x) (c-ref bodies i 'speed)))))

(define (move-bodies repeats)
  (let* ((count 1000) (bodies (c-new "struct body[]" count)))
    (do ((i 0 (+ i 1))) ((= i count)) (c-set! bodies i 'speed (+ i 0.5)))
    (do ((i 0 (+ i 1))) ((= i repeats)) (move! bodies count))
    (do ((i 0 (+ i 1))) ((= i count)) (check (= (c-ref bodies i 'x) (* repeats (+ i 0.5)))))
    (* repeats count)))

(define works
  `(("int" . ,call-with-int) ("doubles" . ,call-with-doubles) ("string" . ,call-with-string)
    ("pointer" . ,call-with-pointer) ("qsort" . ,sort-numbers) ("samples" . ,amplify-samples)
    ("bodies" . ,move-bodies)))

;; The first run that lasts 0.2 seconds counts, and the shorter ones warm it up.
(define (ns-a-step work repeats)
  (let* ((start (current-jiffy))
         (steps (work repeats))
         (seconds (/ (inexact (- (current-jiffy) start)) (jiffies-per-second))))
    (if (< seconds 0.2)
        (ns-a-step work (+ (* 2 repeats) 1))
        (/ (* 1e9 seconds) steps))))

(display (ns-a-step (cdr (assoc (list-ref (command-line) 2) works)) 1))
(newline)
