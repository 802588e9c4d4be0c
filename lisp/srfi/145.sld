;;; SRFI 145, assumptions. Foster always checks them.
(define-library (srfi 145)
  (reaches nothing)
  (export assume)
  (import (scheme base))
  (begin
    (define-syntax assume
      (syntax-rules ()
        "The expression's value. If that is #f, raises an error with the expression and the messages."
        ((_ expression message ...)
         (or expression (error "invalid assumption:" 'expression message ...)))))))
