;;; What names mean: their signatures, docstrings and places, for help, editors and the reference.
(define-library (foster private repl lookup)
  (export binding-kind c-documentation describe-binding environment-names formals-of library-exports
          user-library-of)
  (import (scheme base)
          (scheme cxr)
          (only (srfi 132) list-delete-neighbor-dups list-sort)
          (only (srfi 152) string-index string-prefix?)
          (foster private repl variables)
          (only (foster private primitives) %binding %c-description %description %environment-names
                %exporter %library-exports %light-primitive? %node-parts %node-position %procedure-source
                %written c-type-of c-type->string))
  (begin
    (define (in-order names)
      (map string->symbol (list-sort string<? (map symbol->string names))))

    ;; In order, with some more names among them, and each once.
    (define (environment-names environment more)
      (list-delete-neighbor-dups eq? (in-order (append more (%environment-names environment)))))

    (define (library-exports name)
      "A sorted list of the symbols that a library exports."
      (in-order (%library-exports name)))

    (define (kind-of binding)
      (if (procedure? (cadr binding)) 'procedure (car binding)))

    ;; One of procedure, syntax and variable; or #f.
    (define (binding-kind name environment)
      (let ((binding (%binding environment name)))
        (and binding (kind-of binding))))

    (define (text obj)
      (%written obj 400))

    ;; An arglist is the text of a list of operands, such as "(key [default])".
    (define-record-type facts
      (make-facts arglists documentation position)
      #f
      (arglists arglists)
      (documentation documentation)
      (position position))

    (define nowhere '(#f #f #f))

    ;; The formals of one clause of a lambda node, with what `convert` makes of each variable.
    (define (formals-of clause convert)
      (let ((variables (cddddr (%node-parts clause))))
        (append (map convert (cdr variables))
                (if (car variables) (convert (car variables)) '()))))

    (define (variable-name variable)
      (cadr (%node-parts variable)))

    (define (arglist formals)
      (if (or (pair? formals) (null? formals))
          (text formals)
          (string-append "(. " (text formals) ")")))

    (define (lambda-facts source)
      (make-facts (let next ((clause source))
                    (if clause
                        (cons (arglist (formals-of clause variable-name))
                              (next (caddr (%node-parts clause))))
                        '()))
                  (cadr (%node-parts source))
                  (%node-position source)))

    (define (primitive-facts signature documentation)
      (let ((space (string-index signature (lambda (c) (char=? c #\space)))))
        (make-facts (list (if space (string-append "(" (string-copy signature (+ space 1))) "()"))
                    documentation
                    nowhere)))

    (define (core-facts operands documentation)
      (make-facts (list (string-append "(" operands ")")) documentation nowhere))

    (define (macro-facts rules documentation . position)
      (make-facts (if (null? rules)
                      '("(operand ...)")
                      (map (lambda (rule) (arglist (cdar rule))) rules))
                  documentation
                  position))

    (define (record-facts role type fields)
      (let ((record (string-append "a record of the type " (text type) "."))
            (field (and (pair? fields) (string-append " the field " (text (car fields)) " of "))))
        (define (facts formals . words)
          (make-facts (list (text formals)) (apply string-append words) nowhere))
        (case role
          ((constructor) (facts fields "Makes " record))
          ((predicate) (facts '(obj) "Whether obj is " record))
          ((accessor) (facts '(record) "Returns" field record))
          (else (facts '(record obj) "Stores obj in" field record)))))

    (define (foreign-documentation procedure)
      (guard (failure (#t #f))
        (string-append "A C function of the type " (c-type->string (c-type-of procedure)) ".")))

    (define (facts-of obj)
      (let ((source (and (procedure? obj) (%procedure-source obj)))
            (description (%description obj)))
        (cond (source (lambda-facts source))
              (description (case (car description)
                             ((primitive) (apply primitive-facts (cdr description)))
                             ((core) (apply core-facts (cdr description)))
                             ((macro) (apply macro-facts (cdr description)))
                             (else (apply record-facts description))))
              (else (make-facts '() (and (procedure? obj) (foreign-documentation obj)) nowhere)))))

    ;; The C declaration behind a name, in words; or #f. The name need not be defined in Scheme.
    (define (c-documentation name environment)
      (let ((description (%c-description environment name)))
        (and description
             (string-append (car description) "\nDeclared at " (cadr description) "."
                            (if (caddr description)
                                (string-append " It " (caddr description) ".")
                                "")))))

    ;; A docstring may begin with lines such as "(name operand ...)", which then are the signatures.
    (define (with-stated-signatures name facts)
      (define opening (string-append "(" (text name) " "))
      (let next ((rest (documentation facts)) (stated '()))
        (let ((end (and rest
                        (string-prefix? opening rest)
                        (string-index rest (lambda (c) (char=? c #\newline))))))
          (cond ((and end (char=? (string-ref rest (- end 1)) #\)))
                 (next (string-copy rest (+ end 1))
                       (cons (string-append "(" (substring rest (string-length opening) end)) stated)))
                ((null? stated) facts)
                (else (make-facts (reverse stated) rest (position facts)))))))

    (define (signature name arglist)
      (string-append "(" (text name) (if (string=? arglist "()") "" " ") (string-copy arglist 1)))

    (define (built-in? library)
      (if (pair? library) (memq (car library) '(foster scheme srfi)) library))

    ;; The name of the library that defines a name, unless that is built in; or #f.
    (define (user-library-of name environment)
      (let ((binding (%binding environment name)))
        (and binding (not (built-in? (caddr binding))) (caddr binding))))

    (define (describe-binding name environment)
      "What a symbol means in an environment, or #f. The answer is an association list with the \
       keys name, kind, library, signatures, arglists, documentation, file, line, column and \
       light, which is true of a primitive that runs on during a collection."
      (let ((binding (%binding environment name)))
        (and binding
             (let* ((home (caddr binding))
                    (library (or (and (built-in? home) (%exporter name)) (and (pair? home) home)))
                    (listed (and (built-in? home) (variable-documentation name)))
                    (facts (if listed
                               (make-facts (cdr listed) (car listed) nowhere)
                               (with-stated-signatures name (facts-of (cadr binding)))))
                    (place (if (car (position facts)) (position facts) nowhere)))
               `((name . ,(symbol->string name))
                 (kind . ,(kind-of binding))
                 (library . ,(and library (text library)))
                 (signatures . ,(map (lambda (each) (signature name each)) (arglists facts)))
                 (arglists . ,(arglists facts))
                 (documentation . ,(or (c-documentation name environment) (documentation facts)))
                 ,@(map cons '(file line column) place)
                 (light . ,(%light-primitive? (cadr binding))))))))))
