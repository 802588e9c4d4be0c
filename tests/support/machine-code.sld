;;; Whether hot procedures get machine code in this run.
(define-library (support machine-code)
  (export compiling?)
  (import (scheme base) (scheme process-context) (only (srfi 152) string-contains))
  (begin
    (define compiling?
      (and (cond-expand ((or x86-64 aarch64) #t) (else #f))
           (not (string-contains (or (get-environment-variable "FOSTER_OPTIONS") "") "native=no"))))))
