;;; (foster pretty-print).
(import (scheme base) (scheme read) (srfi 1) (srfi 27) (srfi 152) (foster pretty-print) (support tap))

(define (pretty obj . width)
  (let ((port (open-output-string)))
    (apply pretty-print obj port width)
    (get-output-string port)))

(define (lines . each) (string-join each "\n" 'suffix))

(test "what fits stays on a line" "(a \"b\" #\\c)\n" (pretty '(a "b" #\c)))
(test "code is indented as code"
      (lines "(define (sum items)"
             "  (let next ((rest items) (n 0))"
             "    (if (null? rest)"
             "        n"
             "        (next (cdr rest)"
             "              (+ n (car rest))))))")
      (pretty '(define (sum items)
                 (let next ((rest items) (n 0))
                   (if (null? rest) n (next (cdr rest) (+ n (car rest))))))
              36))
(test "atoms fill their lines, and leave room for brackets"
      (lines "#((0 1 2 3" "   4 5 6" "   7))")
      (pretty (vector (iota 8)) 11))
(test "the current port is the default" "1\n"
      (parameterize ((current-output-port (open-output-string)))
        (pretty-print 1)
        (get-output-string (current-output-port))))
(test "circular data has labels" "#0=(1 . #0#)\n" (pretty (circular-list 1)))

(define (reads-back? obj width)
  (equal? obj (read (open-input-string (pretty obj width)))))

(test-assert "nothing long is cut" (reads-back? (list (make-string 5000 #\λ) (iota 300)) 80))
(test-assert "nor anything deep" (reads-back? (fold (lambda (n inner) (list inner n)) '() (iota 300)) 80))

(define (random-datum depth)
  (define (several) (list-tabulate (random-integer 5) (lambda (i) (random-datum (- depth 1)))))
  (case (random-integer (if (= depth 0) 4 8))
    ((0) (random-integer 100000))
    ((1) (list-ref '(let define quote if |a b|) (random-integer 5)))
    ((2) "two\nlines")
    ((3) #\))
    ((4) (list->vector (several)))
    ((5) (append (several) (random-datum 0)))
    (else (several))))

(test "seeded data reads back, at any width" '()
      (remove (lambda (obj) (reads-back? obj (+ 1 (random-integer 50))))
              (list-tabulate 60 (lambda (i) (random-datum 4)))))

(test-error "a port" "expected a textual output port, got 40" (pretty-print 1 40))
(test-error "a width" "expected a width" (pretty 1 0))

(test-end)
