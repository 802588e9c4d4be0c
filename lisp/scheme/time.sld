;;; Clocks.
(define-library (scheme time)
  (reaches nothing)
  (export current-jiffy current-second jiffies-per-second)
  (import (foster private primitives)))
