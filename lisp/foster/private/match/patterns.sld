;;; Parses the patterns of match. A parsed pattern is one of these lists:
;;;
;;;   (variable identifier)      (getter identifier)      (setter identifier)
;;;   (literal datum)            (test expression)        (view expression pattern)
;;;   (and pattern ...)          (or pattern ...)         (not pattern)
;;;   (pair car cdr)             (repeat pattern least most rest), where most may be #f
;;;   (vector items)             whose items are a chain of pairs and at most one repeat
;;;   (search step goal)         (record expression (field . pattern) ...)
;;;
;;; A keyword counts by its name, so none has to be imported.
(define-library (foster private match patterns)
  (export chain-end chain-length gathered-variables named? parse-pattern pattern-variables)
  (import (scheme base)
          (scheme cxr)
          (only (foster private primitives) identifier? identifier->symbol))
  (begin
    (define (named? obj name)
      (and (identifier? obj) (eq? (identifier->symbol obj) name)))

    (define (malformed wanted pattern)
      (error (string-append "match: expected " wanted ", got") pattern))

    ;;; Repetition

    (define (count? obj)
      (and (exact-integer? obj) (>= obj 0)))

    ;; The 3 of ..3 or __3, or #f.
    (define (least-in name)
      (let ((text (symbol->string name)))
        (and (> (string-length text) 2)
             (member (substring text 0 2) '(".." "__"))
             (char<=? #\0 (string-ref text 2) #\9)
             (let ((least (string->number (string-copy text 2))))
               (and (count? least) least)))))

    ;; If the list begins with an ellipsis, then (least most . what-follows); or else #f.
    (define (repetition items)
      (define (counts? wanted rest)
        (or (= wanted 0) (and (pair? rest) (count? (car rest)) (counts? (- wanted 1) (cdr rest)))))
      (and (pair? items)
           (identifier? (car items))
           (let ((name (identifier->symbol (car items)))
                 (rest (cdr items)))
             (case name
               ((... ___) `(0 #f . ,rest))
               ((**1) `(1 #f . ,rest))
               ((..= =..)
                (unless (counts? 1 rest) (malformed "a count after ..=" items))
                (cons (car rest) rest))
               ((..* *..)
                (unless (counts? 2 rest) (malformed "two counts after ..*" items))
                rest)
               (else (let ((least (least-in name)))
                       (and least `(,least #f . ,rest))))))))

    ;; What comes after a pattern's leading pairs, and how many of those there are.
    (define (chain-end pattern)
      (if (eq? (car pattern) 'pair) (chain-end (caddr pattern)) pattern))

    (define (chain-length pattern)
      (if (eq? (car pattern) 'pair) (+ 1 (chain-length (caddr pattern))) 0))

    (define (repeat element least most rest items)
      (when (eq? (car (chain-end rest)) 'repeat)
        (malformed "at most one ellipsis in a list" items))
      (list 'repeat element least most rest))

    ;; For a pair, which an ellipsis may follow.
    (define (parse-items items parse-item parse-rest)
      (let ((first (parse-item (car items)))
            (repeats (repetition (cdr items))))
        (if repeats
            (repeat first (car repeats) (cadr repeats) (parse-rest (cddr repeats)) items)
            (list 'pair first (parse-rest (cdr items))))))

    ;;; Quasi-patterns

    (define (marked? form keyword)
      (and (pair? form) (named? (car form) keyword) (pair? (cdr form)) (null? (cddr form))))

    ;; The depth counts the quasiquotes that lie inside the outermost.
    (define (parse-quasi form depth)
      (define (parse-part part) (parse-quasi part depth))
      (define (parse-marked depth)
        `(pair (literal ,(car form)) ,(parse-quasi (cdr form) depth)))
      (cond ((marked? form 'quasiquote) (parse-marked (+ depth 1)))
            ((and (> depth 0) (or (marked? form 'unquote) (marked? form 'unquote-splicing)))
             (parse-marked (- depth 1)))
            ((marked? form 'unquote) (parse-pattern (cadr form)))
            ((marked? form 'unquote-splicing) (malformed "a list around ,@" form))
            ((and (= depth 0) (pair? form) (marked? (car form) 'unquote-splicing))
             (let ((spliced (parse-pattern (cadar form))))
               (if (null? (cdr form))
                   spliced
                   (repeat spliced 0 #f (parse-part (cdr form)) form))))
            ((pair? form) (parse-items form parse-part parse-part))
            ((vector? form) (list 'vector (parse-part (vector->list form))))
            (else (list 'literal form))))

    ;;; Patterns

    (define (parse-vector-items items)
      (if (null? items) '(literal ()) (parse-items items parse-pattern parse-vector-items)))

    (define (parse-named-field field)
      (unless (and (list? field) (= (length field) 2) (identifier? (car field)))
        (malformed "(field pattern)" field))
      (cons (identifier->symbol (car field)) (parse-pattern (cadr field))))

    (define (parse-positional-fields patterns)
      (let next ((rest patterns) (index 0))
        (if (null? rest)
            '()
            (cons (cons index (parse-pattern (car rest))) (next (cdr rest) (+ index 1))))))

    ;; #f unless the pair begins with a keyword.
    (define (parse-special form)
      (define (operands least most shape)
        (unless (and (list? form) (<= least (length (cdr form)) (or most (length form))))
          (malformed shape form))
        (cdr form))
      (define (accessor kind shape)
        (unless (identifier? (car (operands 1 1 shape))) (malformed shape form))
        (list kind (cadr form)))
      (case (and (identifier? (car form)) (identifier->symbol (car form)))
        ((quote) (cons 'literal (operands 1 1 "(quote datum)")))
        ((quasiquote) (parse-quasi (car (operands 1 1 "(quasiquote pattern)")) 0))
        ((unquote unquote-splicing) (malformed "a quasiquote around the comma" form))
        ((and) (cons 'and (map parse-pattern (operands 0 #f "(and pattern ...)"))))
        ((or) (cons 'or (map parse-pattern (operands 0 #f "(or pattern ...)"))))
        ((not) `(not (or ,@(map parse-pattern (operands 1 #f "(not pattern ...)")))))
        ((?) (let ((parts (operands 1 #f "(? predicate pattern ...)")))
               `(and (test ,(car parts)) ,@(map parse-pattern (cdr parts)))))
        ((=) (let ((parts (operands 2 2 "(= procedure pattern)")))
               (list 'view (car parts) (parse-pattern (cadr parts)))))
        (($ struct)
         (let ((parts (operands 1 #f "($ record-type pattern ...)")))
           `(record ,(car parts) ,@(parse-positional-fields (cdr parts)))))
        ((@ object)
         (let ((parts (operands 1 #f "(@ record-type (field pattern) ...)")))
           `(record ,(car parts) ,@(map parse-named-field (cdr parts)))))
        ((get!) (accessor 'getter "(get! name)"))
        ((set!) (accessor 'setter "(set! name)"))
        (else #f)))

    (define (parse-pattern form)
      (cond ((named? form '_) '(and))
            ((named? form '***) (malformed "(step *** goal)" form))
            ((repetition (list form 0 0)) (malformed "a pattern before the ellipsis" form))
            ((identifier? form) (list 'variable form))
            ((vector? form) (list 'vector (parse-vector-items (vector->list form))))
            ((not (pair? form)) (list 'literal form))
            ((marked? (cdr form) '***)
             (list 'search (parse-pattern (car form)) (parse-pattern (caddr form))))
            ((parse-special form))
            (else (parse-items form parse-pattern parse-tail))))

    ;; (a . (? p)) reads as (a ? p), so a keyword may begin a list's tail. But one that ends the list
    ;; is a variable, and so are the keywords that are common nouns.
    (define (parse-tail form)
      (if (and (pair? form)
               (or (null? (cdr form)) (named? (car form) 'object) (named? (car form) 'struct)))
          (parse-items form parse-pattern parse-tail)
          (parse-pattern form)))

    (define (subpatterns pattern)
      (case (car pattern)
        ((and or pair search vector) (cdr pattern))
        ((view) (cddr pattern))
        ((repeat) (list (cadr pattern) (list-ref pattern 4)))
        ((record) (map cdr (cddr pattern)))
        (else '())))

    ;; The identifiers that it binds, each once.
    (define (pattern-variables pattern)
      (let next ((pending (list pattern)) (found '()))
        (cond ((null? pending) (reverse found))
              ((memq (caar pending) '(variable getter setter))
               (let ((name (cadar pending)))
                 (next (cdr pending) (if (memq name found) found (cons name found)))))
              (else (next (append (subpatterns (car pending)) (cdr pending)) found)))))

    ;; Those of them that it binds to lists, since they lie under an ellipsis or in a search's step.
    (define (gathered-variables pattern)
      (apply append
             (if (memq (car pattern) '(repeat search)) (pattern-variables (cadr pattern)) '())
             (map gathered-variables (subpatterns pattern))))))
