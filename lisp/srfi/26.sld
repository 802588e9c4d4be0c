;;; SRFI 26, cut and cute: a call with slots, as a procedure of those slots.
(define-library (srfi 26)
  (reaches nothing)
  (export cut cute <> <...>)
  (import (scheme base) (only (foster private primitives) <> <...>))
  (begin
    ;; Gathers the bindings, the parameters and the call. The first operand is #t for cute.
    (define-syntax specialize
      (syntax-rules (<> <...>)
        ((_ early? bindings parameters call)
         (let bindings (lambda parameters call)))
        ((_ early? bindings (parameter ...) (part ...) <...>)
         (let bindings (lambda (parameter ... . rest) (apply part ... rest))))
        ((_ early? bindings parameters call <...> . more)
         (syntax-error "<...> is only allowed last in cut or cute"))
        ((_ early? bindings (parameter ...) (part ...) <> . more)
         (specialize early? bindings (parameter ... slot) (part ... slot) . more))
        ((_ #t (binding ...) parameters (part ...) expression . more)
         (specialize #t (binding ... (value expression)) parameters (part ... value) . more))
        ((_ #f bindings parameters (part ...) expression . more)
         (specialize #f bindings parameters (part ... expression) . more))))

    (define-syntax cut
      (syntax-rules ()
        "A procedure that makes this call, with its arguments in place of each <> and of a last <...>."
        ((_ operator . operands) (specialize #f () () () operator . operands))))

    (define-syntax cute
      (syntax-rules ()
        "As cut, but the other expressions are evaluated once, when the procedure is made."
        ((_ operator . operands) (specialize #t () () () operator . operands))))))
