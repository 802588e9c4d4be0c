;;; assert, which fails with the text of what did not hold.
(define-library (foster assert)
  (reaches nothing)
  (export assert)
  (import (scheme base))
  (begin
    (define-syntax assert
      (syntax-rules ()
        "The expression's value. If that is #f, raises an error that quotes the expression, or one \
         with the message and the irritants, which are evaluated only then."
        ((_ expression)
         (or expression (error "assertion failed:" 'expression)))
        ((_ expression message irritant ...)
         (or expression (error message irritant ...)))))))
