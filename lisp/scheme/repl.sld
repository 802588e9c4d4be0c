;;; The environment of the REPL.
(define-library (scheme repl)
  (reaches nothing)
  (export interaction-environment)
  (import (foster private eval)))
