;;; SRFI 98, environment variables, which R7RS includes.
(define-library (srfi 98)
  (reaches process)
  (export get-environment-variable get-environment-variables)
  (import (scheme process-context)))
