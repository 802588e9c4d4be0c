;;; Procedures that choose a body by their number of arguments.
(define-library (scheme case-lambda)
  (reaches nothing)
  (export case-lambda)
  (import (foster private primitives)))
