;;; Promises.
(define-library (scheme lazy)
  (reaches nothing)
  (export delay delay-force force make-promise promise?)
  (import (foster private lazy)))
