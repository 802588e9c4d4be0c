;;; Macros whose transformers are procedures.
(define-library (foster syntax)
  (reaches nothing)
  (export er-macro-transformer)
  (import (foster private primitives)))
