;;; Compositions of three and four of car and cdr.
(define-library (scheme cxr)
  (reaches nothing)
  (export caaaar caaadr caaar caadar caaddr caadr cadaar cadadr cadar caddar cadddr caddr cdaaar
          cdaadr cdaar cdadar cdaddr cdadr cddaar cddadr cddar cdddar cddddr cdddr)
  (import (foster private primitives)))
