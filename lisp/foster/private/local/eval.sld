;;; What a confined environment has in place of eval and its kin. None leads to a wider environment.
(define-library (foster private local eval)
  (export local-version)
  (import (foster private primitives)
          (foster private eval))
  (begin
    (define (local-version name home)
      (case name
        ((eval)
         (case-lambda ((form environment) (eval form environment))
                      ((form) (eval form home))))
        ((load)
         (case-lambda ((path environment) (load path environment))
                      ((path) (load path home))))
        ((environment) (lambda import-sets (%inner-sandbox import-sets home)))
        ((interaction-environment) (lambda () home))
        ((null-environment) (report-environment (report-syntax) home))
        ((scheme-report-environment) (report-environment '(scheme r5rs) home))))

    (define (report-environment import-set home)
      (lambda (version)
        (check-version version)
        (%inner-sandbox (list import-set) home)))))
