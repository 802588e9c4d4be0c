;;; What the claims about a kept image are written with. The host defines `report`.
(define (kind-of-failure thunk)
  (guard (e ((error-object? e) (error-object-kind e))) (thunk) 'none))

(define-syntax claim
  (syntax-rules ()
    ((_ text expression expected)
     (report text
             (let ((port (open-output-string)))
               (write (guard (e ((error-object? e) (cons (error-object-message e)
                                                         (error-object-irritants e))))
                        expression)
                      port)
               (get-output-string port))
             (let ((port (open-output-string)))
               (write expected port)
               (get-output-string port))))))
