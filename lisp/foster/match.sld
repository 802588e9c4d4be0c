;;; Pattern matching, in the style of Andrew Wright's match.
(define-library (foster match)
  (reaches nothing)
  (export match match-define match-lambda match-lambda* match-let match-let* match-letrec)
  (import (scheme base)
          (foster private match expand)
          (only (foster private primitives) %record-field %record-of? er-macro-transformer))
  (begin
    (define-syntax match
      (er-macro-transformer
       (lambda (form rename compare)
         "(match expression (pattern [(=> next)] body ...) ...)\n\
          Evaluates the body of the first clause whose pattern matches the value, with the \
          pattern's variables bound. The thunk next tries the later clauses."
         (expand-match form rename))))

    (define-syntax match-define
      (er-macro-transformer
       (lambda (form rename compare)
         "(match-define pattern expression)\n\
          Defines the pattern's variables as the parts of the value."
         (expand-match-define form rename))))

    (define-syntax match-lambda
      (syntax-rules ()
        "A procedure that matches its one argument against the clauses."
        ((_ clause ...) (lambda (argument) (match argument clause ...)))))

    (define-syntax match-lambda*
      (syntax-rules ()
        "A procedure that matches the list of its arguments against the clauses."
        ((_ clause ...) (lambda arguments (match arguments clause ...)))))

    ;; Names each expression's value, and then gives (binder ... ((name expression) ...) body).
    (define-syntax with-names
      (syntax-rules ()
        ((_ (binder ...) () ((pattern name expression) ...) . body)
         (binder ... ((name expression) ...) (match-let* ((pattern name) ...) . body)))
        ((_ binders ((pattern expression) . more) (named ...) . body)
         (with-names binders more (named ... (pattern name expression)) . body))))

    (define-syntax match-let
      (syntax-rules ()
        "As let, with patterns in place of variables."
        ((_ ((pattern expression) ...) first body ...)
         (with-names (let) ((pattern expression) ...) () first body ...))
        ((_ name ((pattern expression) ...) first body ...)
         (with-names (let name) ((pattern expression) ...) () first body ...))))

    (define-syntax match-let*
      (syntax-rules ()
        "As let*, with patterns in place of variables."
        ((_ () first body ...) (let () first body ...))
        ((_ ((pattern expression) more ...) first body ...)
         (match expression (pattern (match-let* (more ...) first body ...))))))

    (define-syntax match-letrec
      (syntax-rules ()
        "As letrec*, with patterns in place of variables."
        ((_ ((pattern expression) ...) first body ...)
         (let () (match-define pattern expression) ... (let () first body ...)))))))
