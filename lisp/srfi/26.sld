;;; SRFI 26, cut and cute: a call with slots, as a procedure of those slots.
(define-library (srfi 26)
  (reaches nothing)
  (export cut cute (rename slot <>) (rename rest-slot <...>))
  (import (scheme base))
  (begin
    ;; The SRFI does not bind <> and <...>, so a program need not import them. They have other names
    ;; here, so that a pattern can match them both as they are exported and where they are unbound.
    (define-syntax slot
      (syntax-rules ()
        "Stands for one argument in cut and cute."
        ((_ . rest) (syntax-error "<> is only allowed directly in cut or cute"))))

    (define-syntax rest-slot
      (syntax-rules ()
        "Stands for the remaining arguments in cut and cute."
        ((_ . rest) (syntax-error "<...> is only allowed last in cut or cute"))))

    ;; Gathers the bindings, the parameters and the call. The first operand is #t for cute.
    (define-syntax specialize
      (syntax-rules (slot rest-slot <> <...>)
        ((_ early? bindings parameters call)
         (let bindings (lambda parameters call)))
        ((_ early? bindings (parameter ...) (part ...) rest-slot)
         (let bindings (lambda (parameter ... . rest) (apply part ... rest))))
        ((_ early? bindings parameters call rest-slot . more)
         (syntax-error "<...> is only allowed last in cut or cute"))
        ((_ early? bindings (parameter ...) (part ...) slot . more)
         (specialize early? bindings (parameter ... argument) (part ... argument) . more))
        ((_ early? bindings parameters call <> . more)
         (specialize early? bindings parameters call slot . more))
        ((_ early? bindings parameters call <...> . more)
         (specialize early? bindings parameters call rest-slot . more))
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
