;;; Writing data as text.
(define-library (scheme write)
  (reaches nothing)
  (export display write write-shared write-simple)
  (import (foster private primitives)))
