;;; Functions whose results are mostly inexact.
(define-library (scheme inexact)
  (reaches nothing)
  (export acos asin atan cos exp finite? infinite? log nan? sin sqrt tan)
  (import (foster private primitives)))
