;;; Random expressions of a given type, made by filling in the templates of operations and forms.
(define-library (native differential expressions)
  (export fresh reset-names! random-type hole-type make-scope extend expression)
  (import (scheme base) (scheme cxr) (only (srfi 1) filter)
          (native differential forms) (native differential operations)
          (native differential random) (native differential samples))
  (begin
    (define names 0)
    (define (reset-names!) (set! names 0))
    (define (fresh stem)
      (set! names (+ names 1))
      (string->symbol (string-append stem (number->string names))))

    ;; The variables are pairs of a name and a type. The budget is how many times the loops of an
    ;; expression may repeat, all nested loops multiplied together.
    (define-record-type scope (make-scope variables budget) scope?
      (variables scope-variables)
      (budget scope-budget))

    (define (extend scope variables)
      (make-scope (append variables (scope-variables scope)) (scope-budget scope)))

    (define (random-type)
      (pick '(int int int int int flo flo flo flo real num bool char string list vector flonums bytes point any)))

    (define (subtype? type wanted)
      (or (eq? type wanted)
          (case wanted
            ((int) (memq type '(counter index byte divisor)))
            ((real) (memq type '(counter int flo)))
            ((num) (memq type '(counter int flo real)))
            ((any) (symbol? type))
            (else #f))))

    ;; One of the variables whose type passes the test, or #f. Inner ones are likelier.
    (define (find-variable scope ok?)
      (let ((found (filter (lambda (variable) (ok? (cdr variable))) (scope-variables scope))))
        (and (pair? found) (list-ref found (min (random (length found)) (random (* 2 (length found))))))))

    (define (leaf type scope)
      (let ((variable (find-variable scope (lambda (own) (subtype? own type)))))
        (cond ((and variable (not (one-in? 5))) (car variable))
              ((one-in? (if (memq type '(int flo real num)) 8 30)) (literal (unusual-literal-kind type)))
              (else (literal (usual-kind type))))))

    ;; A literal of the wrong type would make every call fail.
    (define (unusual-literal-kind type)
      (case type
        ((int divisor) (pick '(wide limit big)))
        ((flo) 'edge-flonum)
        ((real) (pick '(limit edge-flonum ratio)))
        ((num) 'number)
        ((shift) 'edge-shift)
        (else (usual-kind type))))

    ;; The type that a symbol such as <int> names, or #f.
    (define (hole-type x)
      (and (symbol? x)
           (let* ((name (symbol->string x)) (last (- (string-length name) 1)))
             (and (> last 1) (char=? (string-ref name 0) #\<) (char=? (string-ref name last) #\>)
                  (string->symbol (substring name 1 last))))))

    ;; Fills in a template, whose notation forms.sld describes.
    (define (fill template type depth scope)
      (define budget (scope-budget scope))
      (define count (if (one-in? 2) budget (between 2 (max 2 (min budget 6)))))
      (define types `((t . ,type) (u . ,(random-type)) (v . ,(random-type))))
      (define renamed '())
      (define (resolve type)
        (cond ((pair? type) (map resolve type)) ((assq type types) => cdr) (else type)))
      (define (rename name)
        (unless (assq name renamed)
          (set! renamed (cons (cons name (fresh (string-copy (symbol->string name) 1))) renamed)))
        (cdr (assq name renamed)))
      (define (declared items)
        (if (null? items) '() (cons (cons (rename (car items)) (resolve (cadr items))) (declared (cddr items)))))
      (define (hole type declarations budget)
        (expression (resolve type) (- depth (between 1 2))
                    (extend (make-scope (scope-variables scope) budget) (declared declarations))))
      (let walk ((x template))
        (cond ((pair? x)
               (case (car x)
                 ((?) (hole (cadr x) (cddr x) budget))
                 ((?*) (hole (cadr x) (cddr x) (quotient budget (max count 4))))
                 ((?1) (hole (cadr x) (cddr x) 1))
                 (else (cons (walk (car x)) (walk (cdr x))))))
              ((eq? x '<count>) count)
              ((hole-type x) => (lambda (type) (hole type '() budget)))
              ((and (symbol? x) (char=? (string-ref (symbol->string x) 0) #\$)) (rename x))
              (else x))))

    (define (operation type depth scope)
      (let ((entry (assq type operations)))
        (if entry (fill (pick (cdr entry)) type depth scope) (leaf type scope))))

    ;; An operation whose last operand is of any type.
    (define (wrong-operation scope)
      (let ((template (pick (cdr (assq (random-type) operations)))))
        (fill (if (or (memq (car template) '(bounded quasiquote)) (null? (cdr template)))
                  '(car <any>)
                  (reverse (cons '<any> (cdr (reverse template)))))
              'any 1 scope)))

    (define (assignment depth scope)
      (let ((variable (find-variable scope (lambda (own) (and (symbol? own) (not (eq? own 'counter)))))))
        (and variable `(set! ,(car variable) ,(expression (cdr variable) (- depth 1) scope)))))

    (define (call type depth scope)
      (define (operand type) (expression type (- depth 1) scope))
      (let ((variable (find-variable scope (lambda (own)
                                             (and (pair? own) (or (eq? (car own) 'escape) (subtype? (cadr own) type)))))))
        (and variable
             (if (eq? (cadr variable) 'escape)
                 `(if ,(operand 'bool) (,(car variable) ,(operand (caddr variable))) ,(operand type))
                 (cons (car variable) (map operand (cdddr variable)))))))

    (define (expression type depth scope)
      (case type
        ((rarely) `(eqv? ,(leaf 'int scope) ,(between -9 20)))
        ((wrong) (wrong-operation scope))
        ((unusual) (literal (unusual-kind 'num)))
        ((effect) (or (and (one-in? 3) (assignment depth scope)) (operation type depth scope)))
        ((divisor index byte shift symbol tree)
         (if (and (> depth 0) (one-in? 2)) (operation type depth scope) (leaf type scope)))
        (else
         (let ((choice (random 20)))
           (cond ((< depth 1) (leaf type scope))
                 ((and (memq type '(any num real)) (one-in? 2))
                  (expression (if (eq? type 'any) (random-type) (pick '(int flo))) depth scope))
                 ((and (< choice 4) (> depth 1) (>= (scope-budget scope) 4)) (fill (pick loops) type depth scope))
                 ((and (< choice 9) (> depth 1)) (fill (pick forms) type depth scope))
                 ((and (> choice 16) (call type depth scope)))
                 (else (operation type depth scope)))))))))
