;;; What a confined environment has in place of SRFI 64's test-read-eval-string, which would lead to
;;; the interaction environment.
(define-library (foster private local test)
  (export local-version)
  (import (foster private primitives)
          (only (srfi 64) test-read-eval-string))
  (begin
    (define (local-version name home)
      (case-lambda ((text) (test-read-eval-string text home))
                   ((text environment) (test-read-eval-string text environment))))))
