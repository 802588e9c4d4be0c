;;; Prints the milliseconds that SRFI 180 takes: json-foster.scm json-read|json-write MEGABYTES
(import (scheme base) (scheme process-context) (scheme time) (scheme write) (srfi 180))

(define key string->symbol)

(define (parse text)
  (json-read (open-input-string text)))

(define (unparse value)
  (let ((out (open-output-string)))
    (json-write value out)
    (get-output-string out)))

(include "json-work.scm")
