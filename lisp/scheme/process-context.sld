;;; The program's arguments, environment and end.
(define-library (scheme process-context)
  (reaches process)
  (export command-line emergency-exit exit get-environment-variable get-environment-variables)
  (import (foster private primitives)
          (foster private control)))
