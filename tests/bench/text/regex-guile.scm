;;; guile regex-guile.scm WORK MEGABYTES prints the milliseconds that (ice-9 regex) takes.
(use-modules (ice-9 regex) (scheme time) (srfi srfi-1))

(include "regex-texts.scm")

;; glibc matches much faster by bytes than in a multibyte locale.
(setlocale LC_ALL "C")

(define (search text)
  (map (lambda (pattern) (match:substring (string-match pattern text)))
       '("needle" "walrus|narwhal|tapir|ocelot|ibex" "[0-9]{3}-[0-9]+")))

(define entry
  (make-regexp "^([0-9]+-[0-9]+-[0-9]+) ([A-Za-z]+)@([a-z.]+) (GET|POST) ([^ ]+) ([0-9]+)$"))

(define (fields line)
  (let ((match (regexp-exec entry line)))
    (map (lambda (number) (match:substring match number)) '(1 2 3 5 6))))

(define word (make-regexp "[A-Za-z]+"))

;; Each search copies the rest of its string, which is quadratic on a whole text. So these two are
;; given it in lines.
(define (extract lines text)
  (reverse! (fold (lambda (line words)
                    (fold-matches word line words
                                  (lambda (match words) (cons (match:substring match) words))))
                  '()
                  lines)))

(define (replace lines text)
  (call-with-output-string
   (lambda (port)
     (for-each (lambda (line) (regexp-substitute/global port word line 'pre "<" 0 ">" 'post))
               lines))))

(run-benchmark search fields extract replace)
