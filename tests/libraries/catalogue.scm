;;; What holds of all the built-in libraries together.
(import (scheme base) (scheme eval) (scheme file) (scheme read) (scheme repl) (srfi 1) (srfi 152)
        (foster repl) (support tap))

(define libraries (built-in-libraries))

(test "all can be imported together" 6 (eval '(fold + 0 (iota 4)) (apply environment libraries)))
(test "SRFI 125's hash-table-merge! gives way to SRFI 69's" '((key . second))
      (eval '(hash-table->alist (hash-table-merge! (alist->hash-table '((key . first)))
                                                   (alist->hash-table '((key . second)))))
            (environment '(scheme base) '(srfi 125) '(srfi 69))))

(test "each SRFI among the features can be imported" '()
      (remove (lambda (feature)
                (let ((name (symbol->string feature)))
                  (or (not (string-prefix? "srfi-" name))
                      (member (list 'srfi (string->number (string-copy name 5))) libraries))))
              (features)))
(test "those that R7RS includes have its bindings" "3"
      (eval '(let*-values (((port) (open-output-string)) ((p) (make-parameter "0")))
               (parameterize ((p "3")) ((case-lambda (() (write-string (p) port)))))
               (get-output-string port))
            (environment '(only (scheme base) write-string) '(srfi 6) '(srfi 11) '(srfi 16) '(srfi 39))))

(for-each (lambda (name number)
            (test `((scheme ,name) is (srfi ,number))
                  (library-exports `(srfi ,number))
                  (library-exports `(scheme ,name))))
          '(bitwise box charset comparator fixnum generator hash-table list regex sort stream vector)
          '(151 111 14 128 143 158 125 1 115 132 41 133))

(test "the REPL starts with none of R7RS-large" '(#f #f)
      (map (lambda (name) (describe-binding name (interaction-environment)))
           '(fold bytevector-u16-ref)))

;; A list of (library . reach), from the rows of the manual's table.
(define (documented port)
  (define (parse text) (read (open-input-string text)))
  (let next ((line (read-line port)))
    (cond ((eof-object? line) '())
          ((string-prefix? "| `(" line)
           (let ((cells (string-split line "|")))
             (append (filter-map (lambda (piece)
                                   (and (or (string-prefix? "(scheme " piece)
                                            (string-prefix? "(srfi " piece)
                                            (string-prefix? "(foster " piece))
                                        (cons (parse piece) (parse (third cells)))))
                                 (string-split (second cells) "`"))
                     (next (read-line port)))))
          (else (next (read-line port))))))

(test "the manual's table has each library, with its reach" '()
      (lset-xor equal?
                (call-with-input-file "doc/libraries.md" documented)
                (map (lambda (library) (cons library (library-reach library))) libraries)))

(test-end)
