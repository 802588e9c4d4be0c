;;; The parts of complex numbers.
(define-library (scheme complex)
  (reaches nothing)
  (export angle imag-part magnitude make-polar make-rectangular real-part)
  (import (foster private primitives)))
