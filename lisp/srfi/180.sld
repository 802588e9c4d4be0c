;;; SRFI 180, JSON. Every way of reading is built on one stream of events.
(define-library (srfi 180)
  (reaches nothing)
  (export json-error? json-error-reason json-null?
          json-nesting-depth-limit json-number-of-character-limit
          json-generator json-fold json-read json-lines-read json-sequence-read
          json-accumulator json-write)
  (import (scheme base)
          (scheme case-lambda)
          (foster private surrogates)
          (only (foster private primitives)
                %next-char %port-position %read-error %written %wrong-type
                error-object-kind finite?))
  (begin
    (define (json-null? obj)
      "Whether obj is the symbol null, which stands for JSON's null."
      (eq? obj 'null))

    ;; This library's errors are the read errors and type errors that are raised in the name `json`.
    (define error-prefix "json: ")

    (define (json-error? obj)
      "Whether obj is the error for a text or a value that is not JSON, or that passes a limit."
      (and (error-object? obj)
           (memq (error-object-kind obj) '(read type))
           (let ((message (error-object-message obj))
                 (end (string-length error-prefix)))
             (and (>= (string-length message) end)
                  (string=? (string-copy message 0 end) error-prefix)))))

    (define (abbreviated obj)
      (%written obj 60))

    (define (json-error-reason error)
      "A string that says what was expected and what came; for a text, at which line and column."
      (unless (json-error? error) (%wrong-type 'json-error-reason "a JSON error" error))
      (apply string-append
             (string-copy (error-object-message error) (string-length error-prefix))
             (map (lambda (irritant) (string-append " " (abbreviated irritant)))
                  (error-object-irritants error))))

    (define (make-limit who default)
      (make-parameter default
                      (lambda (limit)
                        (unless (and (real? limit) (>= limit 0))
                          (%wrong-type who "a real number that is not negative" limit))
                        limit)))

    (define default-depth-limit 10000)
    (define json-nesting-depth-limit (make-limit 'json-nesting-depth-limit default-depth-limit))
    (define json-number-of-character-limit (make-limit 'json-number-of-character-limit +inf.0))

    ;; A limit as an exact integer, or #f for none.
    (define (as-count limit)
      (and (finite? limit) (exact (floor limit))))

    (define (at-most limit things)
      (string-append "at most " (number->string limit) " " things)))
  (include "180/input.scm" "180/tokens.scm" "180/read.scm" "180/write.scm"))
