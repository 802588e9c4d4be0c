;; The VM's Scheme half: winds, handlers, parameters and exit.
(define-library (foster private control)
  (import (foster private primitives))
  (export apply values call-with-values call-with-current-continuation
          (rename call-with-current-continuation call/cc)
          dynamic-wind with-exception-handler raise-continuable guard
          error make-parameter parameterize exit emergency-exit)
  (begin
    (define (call-with-values producer consumer)
      "Calls consumer on the values that the thunk producer returns."
      (%apply-values consumer (producer)))

    ;; A wind is #(depth before after handlers parameters). An activation has only its own: those
    ;; outside a callback run once the C code between has returned.

    (define (depth winds)
      (if (null? winds) 0 (vector-ref (car winds) 0)))

    (define (dynamic-wind before thunk after)
      "Calls thunk, with before on every way into it and after on every way out."
      (unless (procedure? thunk) (%wrong-type 'dynamic-wind "a procedure" thunk))
      (unless (procedure? after) (%wrong-type 'dynamic-wind "a procedure" after))
      (before)
      (let ((outer (%winds)))
        (%set-winds! (cons (vector (+ (depth outer) 1) before after (%handlers) (%parameters))
                           outer))
        (let ((result (thunk)))
          (%set-winds! outer)
          (after)
          result)))

    (define (run-wind wind index)
      (%set-handlers! (vector-ref wind 3))
      (%set-parameters! (vector-ref wind 4))
      ((vector-ref wind index)))

    ;; Leaves and enters winds until the target's are in force. It keeps neither the handlers nor
    ;; the parameters.
    (define (travel-to target)
      (let leave ((target target) (entries '()))
        (let ((here (%winds)))
          (cond ((eq? here target)
                 (do ((rest entries (cdr rest))) ((null? rest))
                   (run-wind (caar rest) 1)
                   (%set-winds! (car rest))))
                ((< (depth here) (depth target))
                 (leave (cdr target) (cons target entries)))
                (else
                 (%set-winds! (cdr here))
                 (run-wind (car here) 2)
                 (leave target entries))))))

    (define (with-exception-handler handler thunk)
      "Calls thunk, with handler as the current exception handler."
      (unless (procedure? handler) (%wrong-type 'with-exception-handler "a procedure" handler))
      (let ((outer (%handlers)))
        (%set-handlers! (cons handler outer))
        (let ((result (thunk)))
          (%set-handlers! outer)
          result)))

    (define (call-handler obj)
      (let next ((handlers (%handlers)))
        (cond ((pair? handlers)
               (%set-handlers! (cdr handlers))
               ((car handlers) obj))
              ((null? handlers) (%uncaught obj))
              (else (next (%handlers-outside handlers))))))

    (define (raise-continuable obj)
      "Calls the current handler on obj, and returns what it returns."
      (%place-condition! obj)
      (let* ((handlers (%handlers))
             (result (call-handler obj)))
        (%set-handlers! handlers)
        result))

    ;; The clauses' tests run in the guard's dynamic environment, but on top of the raise's frames.
    ;; So when none holds there is no continuation to rebuild, and the trace is still whole.
    (define (call-with-guard body select)
      ((call-with-current-continuation
        (lambda (k)
          (let ((outer (%handlers))
                (parameters (%parameters)))
            (define (handler obj)
              (let ((raise-winds (%winds))
                    (raise-parameters (%parameters)))
                (travel-to (%continuation-winds k))
                (%set-handlers! outer)
                (%set-parameters! parameters)
                (let ((chosen (select obj)))
                  (when chosen (%catch k chosen obj))
                  (travel-to raise-winds)
                  (%set-handlers! outer)
                  (%set-parameters! raise-parameters)
                  (raise-continuable obj))))
            (%set-handlers! (cons handler outer))
            (let ((result (body)))
              (%set-handlers! outer)
              (lambda () result)))))))

    (define-syntax guard
      (syntax-rules ()
        "Evaluates the body. What it raises is bound to the variable and tried against the clauses, \
         which are as in cond; if none takes it, it is raised again."
        ((_ (variable clause ...) body more ...)
         (call-with-guard (lambda () body more ...)
                          (lambda (variable) (guard-clauses clause ...))))))

    (define-syntax guard-clauses
      (syntax-rules (else =>)
        ((_) #f)
        ((_ (else result more ...)) (lambda () result more ...))
        ((_ (test => receiver) clause ...)
         (let ((found test)) (if found (lambda () (receiver found)) (guard-clauses clause ...))))
        ((_ (test) clause ...)
         (let ((found test)) (if found (lambda () found) (guard-clauses clause ...))))
        ((_ (test result more ...) clause ...)
         (if test (lambda () result more ...) (guard-clauses clause ...)))))

    (define make-parameter
      (case-lambda
        ((value)
         "A new parameter, which gives its value when called, and is set when called with a value. \
          A converter is called on each value that the parameter is given."
         (%make-parameter value #f))
        ((value converter) (%make-parameter (converter value) converter))))

    (define (converted parameter obj)
      (let ((convert (%parameter-converter parameter)))
        (if convert (convert obj) obj)))

    (define (parameterize* bindings body)
      (let ((outer (%parameters)))
        (let bind ((rest bindings) (inner outer))
          (if (null? rest)
              (%set-parameters! inner)
              (bind (cdr rest)
                    (%bind-parameter inner (caar rest) (converted (caar rest) (cdar rest))))))
        (let ((result (body)))
          (%set-parameters! outer)
          result)))

    (define-syntax parameterize
      (syntax-rules ()
        "Evaluates the body with each parameter bound to its value, as its converter leaves that."
        ((_ ((parameter value) ...) body more ...)
         (parameterize* (list (cons parameter value) ...) (lambda () body more ...)))))

    (define exit
      (case-lambda
        (()
         "Runs the after thunks of all winds, and ends the program or the call from C."
         (%exit #t))
        ((obj) (%exit obj))))

    (%install-control!
     (lambda (obj)
       (call-handler obj)
       (error "a handler returned from a raise that cannot go on:" obj))
     (lambda (k result)
       (travel-to (%continuation-winds k))
       (k result))
     (lambda ()
       (travel-to '())
       (%leave))
     (lambda (parameter obj) (%set-parameter! parameter (converted parameter obj))))))
