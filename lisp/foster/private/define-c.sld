;;; The expansion of define-c: its clauses, and a definition for each name.
(define-library (foster private define-c)
  (export (rename define-c expand-define-c))
  (import (scheme base)
          (foster private preprocessor)
          (only (foster private primitives) %c-declarer %c-include %c-name-kind %place-of-use
                identifier? identifier->symbol))
  (begin
    ;;; Clauses

    (define (all? test items)
      (or (null? items) (and (test (car items)) (all? test (cdr items)))))

    (define (keep test items)
      (let next ((items items) (kept '()))
        (cond ((null? items) (reverse kept))
              ((test (car items)) (next (cdr items) (cons (car items) kept)))
              (else (next (cdr items) kept)))))

    (define (unrenamed part)
      (if (identifier? part) (identifier->symbol part) part))

    (define (strings? operands)
      (and (pair? operands) (all? string? operands)))

    (define (one? operands)
      (and (pair? operands) (null? (cdr operands))))

    (define (names? operands)
      (all? identifier? operands))

    (define (macro? operands)
      (and (pair? operands)
           (or (identifier? (car operands)) (string? (car operands)))
           (or (null? (cdr operands))
               (and (one? (cdr operands)) (or (string? (cadr operands)) (real? (cadr operands)))))))

    ;; Each has its keyword, a test of its operands, its form in words, and whether it needs a header.
    (define clause-kinds
      `((header ,strings? "(header \"file.h\" ...)" #f)
        (library ,one? "(library name)" #f)
        (pkg-config ,strings? "(pkg-config \"package\" ...)" #t)
        (include-path ,strings? "(include-path \"folder\" ...)" #t)
        (define ,macro? "(define MACRO [value])" #t)
        (only ,names? "(only name ...)" #f)
        (prefix ,(lambda (operands) (and (one? operands) (names? operands))) "(prefix name)" #f)
        (event-loop ,names? "(event-loop name ...)" #f)))

    ;; A keyword counts by its name, even where the program has bound that.
    (define (kind-of clause)
      (let next ((kinds (if (and (pair? clause) (list? clause)) clause-kinds '())))
        (cond ((null? kinds)
               (error (string-append "define-c: expected clauses such as (header \"file.h\"), "
                                     "(library name) and (prefix name), and then at most one string, got")
                      clause))
              ((eq? (unrenamed (car clause)) (caar kinds)) (car kinds))
              (else (next (cdr kinds))))))

    (define (checked-clause clause)
      (let-values (((keyword suits? words needs-header?) (apply values (kind-of clause))))
        (unless (suits? (cdr clause))
          (error (string-append "define-c: expected " words ", got") clause))
        (if (eq? keyword 'library)
            (cons keyword (cdr clause))
            (map unrenamed clause))))

    ;; Returns the clauses, and the string or #f.
    (define (parse form)
      (let next ((items (cdr form)) (clauses '()))
        (cond ((not (pair? items)) (values (reverse clauses) #f))
              ((and (string? (car items)) (null? (cdr items))) (values (reverse clauses) (car items)))
              (else (next (cdr items) (cons (checked-clause (car items)) clauses))))))

    (define (clauses-named keyword clauses)
      (keep (lambda (clause) (eq? (car clause) keyword)) clauses))

    (define (operands keyword clauses)
      (apply append (map cdr (clauses-named keyword clauses))))

    (define (check-without-header clauses text)
      (unless text
        (error "define-c: expected (header \"file.h\"), or a string of C"))
      (for-each (lambda (clause)
                  (when (list-ref (assq (car clause) clause-kinds) 3)
                    (error "define-c: this clause needs (header \"file.h\") too:" clause)))
                clauses))

    (define (prefix-of clauses)
      (let ((given (reverse (operands 'prefix clauses))))
        (if (null? given) "" (symbol->string (car given)))))

    (define (scheme-name prefix name)
      (string->symbol (string-append prefix (symbol->string name))))

    (define (check-declared names test words)
      (for-each (lambda (name) (unless (test name) (error (string-append "define-c: " words) name)))
                names))

    ;;; A header

    ;; Returns the header, the names of the library's own things, and the packages' libraries.
    (define (include-headers clauses environment file)
      (let*-values (((flags libraries) (package-settings (operands 'pkg-config clauses)))
                    ((text expansions)
                     (preprocess (operands 'header clauses) file (operands 'include-path clauses)
                                 (map cdr (clauses-named 'define clauses)) flags))
                    ((read) (%c-include environment (string->symbol (prefix-of clauses)) text expansions)))
        (values (car read) (cdr read) libraries)))

    ;; A name that the program asks for is defined as by `define`. Any other gives way to Scheme's.
    (define (header-definitions header names clauses libraries rename)
      (let ((prefix (prefix-of clauses))
            (event-loops (operands 'event-loop clauses))
            (definer (rename (if (assq 'only clauses) 'define '%define-default))))
        (define (quoted obj) (list (rename 'quote) obj))
        (define (has-value? name) (memq (%c-name-kind header name) '(function value)))
        (map (lambda (name)
               `(,definer ,(scheme-name prefix name)
                          (,(rename '%c-named-value) ,(quoted header) ,(quoted name)
                           ,(and (memq name event-loops) #t) ,@libraries)))
             (keep has-value? names))))

    ;;; A string

    ;; The text has been read as the form was expanded, to learn the names. It is read again as the
    ;; form runs, since a later form may have declared some of them anew.
    (define (text-definitions text declared clauses libraries rename)
      (define (lookup entry)
        (let ((name (symbol->string (car entry)))
              (library `(,(rename 'list) ,@libraries)))
          (cond ((eq? (cdr entry) 'constant) `(,(rename 'c-constant) ,name))
                ((eq? (cdr entry) 'variable) `(,(rename 'c-variable) ,library ,name))
                ((memq (car entry) (operands 'event-loop clauses))
                 `(,(rename 'c-function) ,library ,name (,(rename 'quote) event-loop)))
                (else `(,(rename 'c-function) ,library ,name)))))
      `((,(rename 'define-values)
         ,(map (lambda (entry) (scheme-name (prefix-of clauses) (car entry))) declared)
         (,(rename 'let) () (,(rename 'c-declare) ,text) (,(rename 'values) ,@(map lookup declared))))))

    ;;; The whole

    ;; Returns a variable for each (library ...) clause, the latest first, and their definitions.
    (define (library-variables clauses rename)
      (let next ((names (operands 'library clauses)) (variables '()) (definitions '()))
        (if (null? names)
            (values variables (reverse definitions))
            (let ((variable (rename (scheme-name (number->string (length variables)) '-library))))
              (next (cdr names)
                    (cons variable variables)
                    (cons `(,(rename 'define) ,variable (,(rename 'c-library) ,(car names)))
                          definitions))))))

    ;; An error from a primitive bears this procedure's name.
    (define (define-c form rename compare)
      (let*-values (((clauses text) (parse form))
                    ((environment file)
                     (let ((place (%place-of-use compare))) (values (car place) (cdr place))))
                    ((header own packaged)
                     (if (assq 'header clauses)
                         (include-headers clauses environment file)
                         (begin (check-without-header clauses text) (values #f '() '()))))
                    ((declared) (if text ((%c-declarer environment) text) '()))
                    ((variables openings) (library-variables clauses rename)))
        (define libraries
          (append variables (map (lambda (library) (list (rename 'quote) library)) packaged)))
        (define (kind name)
          (cond ((assq name declared) => cdr)
                (else (and header (%c-name-kind header name)))))
        (define asked (and (assq 'only clauses) (operands 'only clauses)))
        (define (not-in-text? name) (not (assq name declared)))
        (define (asked-for? entry) (or (not asked) (memq (car entry) asked)))
        (check-declared (or asked '()) kind "nothing is declared with the name")
        (check-declared (operands 'event-loop clauses) (lambda (name) (eq? (kind name) 'function))
                        "no function is declared with the name")
        `(,(rename 'begin)
          ,@openings
          ,@(if header
                (header-definitions header (keep not-in-text? (or asked own)) clauses libraries rename)
                '())
          ,@(if text
                (text-definitions text (keep asked-for? declared) clauses libraries rename)
                '()))))))
