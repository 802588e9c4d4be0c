;;; Reading data from text.
(define-library (scheme read)
  (reaches nothing)
  (export read)
  (import (foster private primitives)))
