;;; SRFI 170's temporary files.
(import (scheme base) (srfi 152) (srfi 170) (support files) (support tap))

(test-assert (string-suffix? (string-append "/" (number->string (pid))) (temp-file-prefix)))
(test-error "the prefix is immutable" (string-set! (temp-file-prefix) 0 #\a))

(define temporary (parameterize ((temp-file-prefix (at "draft"))) (create-temp-file)))

(test (list #t "" (if windows? #o666 (masked #o600)))
      (list (string-prefix? (at "draft.") temporary) (contents temporary) (permissions temporary)))
(test #f (string=? temporary (create-temp-file (at "draft"))))
(test 'ENOENT (refusal (create-temp-file (at "absent/"))))
(test "a maker is called again after #f or EEXIST, and its values are returned" '(3 #t)
      (let ((names '()))
        (call-with-values
            (lambda ()
              (call-with-temporary-filename
               (lambda (name)
                 (set! names (cons name names))
                 (case (length names)
                   ((1) #f)
                   ((2) (create-directory top))
                   (else (values (length names) (not (member name (cdr names)))))))
               (at "")))
          list)))
(test-error "but not for ever" "refused every name"
            (call-with-temporary-filename (lambda (name) #f)))

(test-end)
