;;; Prints the milliseconds that guile-json takes: json-guile.scm json-read|json-write MEGABYTES
(use-modules (json) (srfi srfi-11) (scheme time) ((scheme base) #:select (write-string)))

(define (key name) name)

;; SRFI 180 keeps the members in order, and this library does so only when asked.
(define (parse text)
  (json-string->scm text #:ordered #t))

(define unparse scm->json-string)

(include "json-work.scm")
