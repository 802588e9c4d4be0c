;;; The tests' C library for hot foreign calls and callbacks, built from fixtures/probes.c.
(define-library (ffi programs probes)
  (export probes)
  (import (scheme base) (scheme process-context) (foster ffi))
  (begin
    (define probes
      (c-library (string-append (get-environment-variable "FOSTER_BUILD")
                                "/tests/ffi/fixtures/probes"
                                (cond-expand (windows ".dll") (else ".so")))))))
