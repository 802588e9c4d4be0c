;;; Evaluation of data as code.
(define-library (scheme eval)
  (reaches nothing)
  (export environment eval)
  (import (foster private eval)))
