;;; Shows code in its two forms: as it is expanded, and as it is lowered.
(define-library (foster private repl code)
  (export disassemble expansion)
  (import (scheme base)
          (scheme cxr)
          (only (srfi 69) hash-table-ref/default hash-table-set! make-hash-table)
          (only (srfi 152) string-join string-pad string-pad-right)
          (only (scheme char) string-downcase)
          (only (foster private repl lookup) formals-of)
          (foster private repl print)
          (only (foster private primitives) %compile %instructions %machine-code %node-parts %node-position
                %procedure-source %scratch-environment))
  (begin
    ;;; Expansion

    ;; A procedure from variable nodes to names. One that a macro made gets a number, to tell it
    ;; from the user's.
    (define (make-namer)
      (let ((names (make-hash-table eq?))
            (count 0))
        (define (new-name name hidden?)
          (when hidden? (set! count (+ count 1)))
          (if hidden?
              (string->symbol (string-append (symbol->string name) "." (number->string count)))
              name))
        (lambda (variable)
          (or (hash-table-ref/default names variable #f)
              (let ((name (apply new-name (cdr (%node-parts variable)))))
                (hash-table-set! names variable name)
                name)))))

    (define (quotation datum)
      (if (or (pair? datum) (null? datum) (symbol? datum)) (list 'quote datum) datum))

    (define (body-of expression)
      (if (and (pair? expression) (eq? (car expression) 'begin))
          (cdr expression)
          (list expression)))

    ;; Calls `combine` on the parts two by two, and `finish` on its results and the odd last part.
    (define (in-twos parts combine finish)
      (let next ((parts parts) (done '()))
        (if (null? (cdr parts))
            (finish (reverse done) (car parts))
            (next (cddr parts) (cons (combine (car parts) (cadr parts)) done)))))

    (define (unparse root)
      (define name-of (make-namer))
      (define (variable part)
        (if (symbol? part) part (name-of part)))
      (define (clauses node)
        (if node
            (let* ((formals (formals-of node name-of))
                   (body (body-of (form (cadddr (%node-parts node))))))
              (cons (cons formals body) (clauses (caddr (%node-parts node)))))
            '()))
      (define (form node)
        (let* ((all (%node-parts node))
               (type (car all))
               (parts (cdr all)))
          (case type
            ((quote) (quotation (car parts)))
            ((reference) (variable (car parts)))
            ((set! define) (list type (variable (car parts)) (form (cadr parts))))
            ((call) (map form parts))
            ((lambda) (let ((each (clauses node)))
                        (if (null? (cdr each)) (cons 'lambda (car each)) (cons 'case-lambda each))))
            ((let* letrec*)
             (in-twos parts
                      (lambda (name init) (list (if name (name-of name) '_) (form init)))
                      (lambda (bindings body) `(,type ,bindings ,@(body-of (form body))))))
            ((cond)
             (in-twos parts
                      (lambda (test then) (cons (form test) (if then (body-of (form then)) '())))
                      (lambda (arms last) `(cond ,@arms (else ,@(body-of (form last)))))))
            (else (cons type (map form parts))))))
      (form root))

    ;; Nothing is run but macros' transformers, and the environment is left as it was.
    (define (expansion form environment)
      (when (and (pair? form) (memq (car form) '(import define-library)))
        (error "expected an expression or a definition, got" form))
      (let ((thunk (%compile (list form) (%scratch-environment environment))))
        (unparse (cadddr (%node-parts (%procedure-source thunk))))))

    ;;; Bytecode

    (define (operand->string operand)
      (let ((detail (brief (cdr operand))))
        (case (car operand)
          ((register) (string-append " r" detail))
          ((free) (string-append " free" detail))
          ((target) (string-append " -> " detail))
          ((constant) (string-append " " (brief (quotation (cdr operand)))))
          (else (string-append " " detail)))))

    ;; The words that say where an instruction comes from.
    (define (origin node inlined folded?)
      (let ((place (%node-position node)))
        (append (if (car place)
                    (list (string-append (brief (cadr place)) ":" (brief (caddr place))))
                    '())
                (if folded? (list "folded from" (brief (unparse node))) '())
                (map (lambda (name) (string-append "in " (brief (or name 'lambda)))) inlined))))

    (define (print-instruction offset node inlined folded? name . operands)
      (let ((text (apply string-append (string-downcase name) (map operand->string operands)))
            (words (origin node inlined folded?)))
        (say (string-pad (number->string offset) 5) "  "
             (if (null? words)
                 text
                 (string-append (string-pad-right text (max 48 (string-length text)))
                                " ; " (string-join words))))))

    ;; The code objects among its operands, which are those of its inner procedures.
    (define (inner-code instruction)
      (let next ((operands (list-tail instruction 5)))
        (cond ((null? operands) '())
              ((and (not (procedure? (cdar operands))) (%procedure-source (cdar operands)))
               (cons (cdar operands) (next (cdr operands))))
              (else (next (cdr operands))))))

    (define (print-machine-code version . callees)
      (say "machine code, version " (number->string version)
           (if (null? callees) "" ", specialised for ")
           (string-join (map brief (reverse callees)))))

    (define (disassemble procedure)
      (let ((instructions (%instructions procedure)))
        (say (brief procedure))
        (for-each (lambda (each) (apply print-instruction each)) instructions)
        (cond ((%machine-code procedure) => (lambda (found) (apply print-machine-code found))))
        (for-each (lambda (each) (for-each disassemble (inner-code each))) instructions)))))
