;;; Evaluation of data and of files.
(define-library (foster private eval)
  (export check-version environment eval interaction-environment load null-environment
          program-environment report-syntax run-program scheme-report-environment
          current-run run-notes run-port set-run-epilogue! set-run-notes!)
  (import (foster private primitives)
          (only (foster private control) dynamic-wind error parameterize))
  (begin
    (define eval
      (case-lambda
        "Evaluates a form in an environment, by default the interaction environment."
        ((form environment) ((%compile (list form) environment)))
        ((form) (eval form (interaction-environment)))))

    (define (check-version version)
      (unless (eqv? version 5)
        (error "expected 5, the version of the report, got" version)))

    (define (scheme-report-environment version)
      "Returns a new environment with the bindings of R5RS. The version must be 5."
      (check-version version)
      (environment '(scheme r5rs)))

    (define (report-syntax)
      '(only (scheme r5rs) ... => _ and begin case cond define define-syntax delay do else if
             lambda let let* let-syntax letrec letrec-syntax or quasiquote quote set!
             syntax-rules unquote unquote-splicing))

    (define (null-environment version)
      "Returns a new environment with only the syntax of R5RS. The version must be 5."
      (check-version version)
      (environment (report-syntax)))

    ;; The loop is Scheme, so that a form's continuation takes in the forms after it.
    (define (run-source source environment)
      (%announce-definitions (cdr source) environment)
      (let next-form ((forms (cdr source)))
        (when (pair? forms)
          (let ((run (%compile forms environment (car source))))
            (cond ((null? (cdr forms)) (run))
                  (else (run) (next-form (cdr forms))))))))

    (define load
      (case-lambda
        "Evaluates the forms of a file in an environment, by default the interaction environment."
        ((path environment) (run-source (%read-source-file path) environment))
        ((path) (load path (interaction-environment)))))

    (define (program? forms)
      (and (pair? forms)
           (pair? (car forms))
           (case (caar forms)
             ((import) #t)
             ((define-library) (program? (cdr forms)))
             (else #f))))

    (define latest-program #f)

    ;; That of the latest R7RS program, for a REPL to enter; or #f.
    (define (program-environment) latest-program)

    (define (new-program-environment)
      (let ((environment (%program-environment)))
        (set! latest-program environment)
        environment))

    ;; One call of run-program, so that (foster test) can end its report when the program ends.
    (define-record-type run
      (make-run port)
      run?
      (port run-port) ; the output port that it began with
      (epilogue run-epilogue set-run-epilogue!) ; is told whether the last form returned; or #f
      (notes run-notes set-run-notes!)) ; for whoever set the epilogue

    (define current-run (%make-parameter #f #f))

    (define (run-program path)
      "Runs a file: as an R7RS program if it begins with import, and otherwise as load does."
      (let ((run (make-run ((%output-port-parameter))))
            (completed? #f))
        (parameterize ((current-run run))
          (dynamic-wind (lambda () #f)
                        (lambda () (run-file path) (set! completed? #t))
                        (lambda () (when (run-epilogue run) ((run-epilogue run) completed?)))))))

    (define (run-file path)
      (let ((source (%read-source-file path)))
        (run-source source
                    (if (program? (cdr source))
                        (new-program-environment)
                        (interaction-environment)))))))
