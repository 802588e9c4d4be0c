;;; Macros whose transformers are procedures.
(define-library (foster syntax)
  (reaches nothing)
  (export er-macro-transformer identifier? identifier->symbol)
  (import (foster private primitives)))
