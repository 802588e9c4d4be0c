;;; The texts of the regular-expression benchmarks, and their timing, for Foster and Guile alike.

(define vocabulary
  '#("the" "of" "and" "a" "to" "in" "is" "that" "with" "matching" "Scheme" "thread" "never"
     "collector" "between" "regular" "expression" "needs" "quickly" "haystack" "words" "jumps"))

(define seed 1)

(define (random-below bound)
  (set! seed (modulo (+ (* seed 1103515245) 12345) 2147483648))
  (modulo (quotient seed 65536) bound))

(define (random-word) (vector-ref vocabulary (random-below (vector-length vocabulary))))

(define words-in-line 12)

(define (prose-line)
  (do ((count 1 (+ count 1)) (line (random-word) (string-append line " " (random-word))))
      ((= count words-in-line) (string-append line ".\n"))))

(define (log-line)
  (let* ((day (+ 10 (random-below 19))) (user (random-word)) (page (random-word)))
    (string-append "2024-03-" (number->string day) " " user "@example.org GET /" page
                   "/index.html 200")))

;; A list of lines that have that many million characters in all.
(define (lines-of make-line megabytes)
  (let add ((lines '()) (size 0))
    (if (>= size (* megabytes 1000000))
        lines
        (let ((line (make-line)))
          (add (cons line lines) (+ size (string-length line)))))))

(define (joined lines)
  (let ((port (open-output-string)))
    (for-each (lambda (line) (display line port)) lines)
    (get-output-string port)))

;; Prints the milliseconds of `work`, if its result is right.
(define (measure work right?)
  (let* ((start (current-jiffy)) (result (work)) (end (current-jiffy)))
    (unless (right? result) (exit 1))
    (display (/ (round (/ (* 1e5 (- end start)) (jiffies-per-second))) 100))
    (newline)))

;; (search text) gives the texts of a literal, of one of some words, and of a telephone number.
(define (measure-search megabytes search)
  (let ((text (string-append (joined (lines-of prose-line megabytes)) "needle walrus 555-0199")))
    (measure (lambda () (search text))
             (lambda (found) (equal? found '("needle" "walrus" "555-0199"))))))

;; (fields line) gives the date, the user, the host, the path and the status.
(define (measure-lines megabytes fields)
  (let ((lines (lines-of log-line megabytes)))
    (define (size-of texts) (apply + (map string-length texts)))
    (measure (lambda ()
               (do ((rest lines (cdr rest)) (size 0 (+ size (size-of (fields (car rest))))))
                   ((null? rest) size)))
             (lambda (size)
               (do ((rest lines (cdr rest))
                    (left size (- left (- (string-length (car rest)) (string-length " @ GET  ")))))
                   ((null? rest) (zero? left)))))))

;; (extract lines text) lists the words, and (replace lines text) puts each in angle brackets.
(define (measure-replace megabytes extract replace)
  (let* ((lines (lines-of prose-line megabytes))
         (text (joined lines))
         (count (* words-in-line (length lines))))
    (measure (lambda () (cons (length (extract lines text)) (replace lines text)))
             (lambda (result)
               (and (= (car result) count)
                    (= (string-length (cdr result)) (+ (string-length text) (* 2 count))))))))

(define (run-benchmark search fields extract replace)
  (let ((work (cadr (command-line))) (megabytes (string->number (list-ref (command-line) 2))))
    (cond ((string=? work "regex-search") (measure-search megabytes search))
          ((string=? work "regex-lines") (measure-lines megabytes fields))
          ((string=? work "regex-replace") (measure-replace megabytes extract replace))
          (else (exit 2)))))
