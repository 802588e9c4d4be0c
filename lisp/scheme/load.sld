;;; Evaluation of a file.
(define-library (scheme load)
  (reaches files)
  (export load)
  (import (foster private eval)))
