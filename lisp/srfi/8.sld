;;; SRFI 8, receive: binds the values of an expression.
(define-library (srfi 8)
  (reaches nothing)
  (export receive)
  (import (scheme base))
  (begin
    (define-syntax receive
      (syntax-rules ()
        "Evaluates the body with the formals bound to the expression's values."
        ((_ formals expression first more ...)
         (let-values ((formals expression)) first more ...))))))
