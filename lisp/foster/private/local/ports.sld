;;; What a restricted environment has in place of the procedures that close a port. They close the
;;; process's standard ports for that environment alone.
(define-library (foster private local ports)
  (export local-version)
  (import (foster private primitives)
          (foster private control))
  (begin
    (define (local-closer suits? close home)
      (lambda (port)
        (unless (and (suits? port) (%close-standard-port! port home))
          (close port))))

    (define (local-call-with-port close)
      (lambda (port procedure)
        (unless (port? port) (error "call-with-port: expected a port, got" port))
        (call-with-values (lambda () (procedure port))
          (lambda results
            (close port)
            (apply values results)))))

    (define (local-version name home)
      (case name
        ((close-port) (local-closer port? close-port home))
        ((close-input-port) (local-closer input-port? close-input-port home))
        ((close-output-port) (local-closer output-port? close-output-port home))
        ((call-with-port) (local-call-with-port (local-closer port? close-port home)))))))
