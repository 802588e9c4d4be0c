;;; Expands match into tests and bindings.
;;;
;;; Each procedure here makes the code for a pattern, and takes these:
;;;
;;;   subject   a variable that has the value to be matched
;;;   place     the expression that read that value out of a pair, vector or record; or #f
;;;   bound     the variables that are in scope, each as (name . whether an ellipsis has gathered it)
;;;   succeed   gives the code that follows a match, from the new `bound`; it is called at most once
;;;   fail      the code for a mismatch, which is a call of a thunk, and so may be repeated
(define-library (foster private match expand)
  (export expand-match expand-match-define)
  (import (scheme base)
          (scheme cxr)
          (foster private match patterns)
          (only (foster private primitives) identifier? identifier->symbol))
  (begin
    ;; For the use that is being expanded.
    (define current-rename (make-parameter #f))
    (define latest-temporary (make-parameter #f))

    (define (r name)
      ((current-rename) name))

    ;; Renaming an identifier again gives a new one. All keep the name match, which is what a
    ;; backtrace then calls the expansion's procedures.
    (define (temporary)
      (latest-temporary (r (latest-temporary)))
      (latest-temporary))

    ;; (code if a b) makes the form (if a b), with the meaning that `if` has in (foster match).
    (define-syntax code
      (syntax-rules ()
        ((_ operator operand ...) (list (r 'operator) operand ...))))

    (define (remove unwanted? items)
      (cond ((null? items) '())
            ((unwanted? (car items)) (remove unwanted? (cdr items)))
            (else (cons (car items) (remove unwanted? (cdr items))))))

    (define (with-temporary expression receive)
      (let ((name (temporary)))
        (code let `((,name ,expression)) (receive name))))

    ;; Gives `receive` the code to call a thunk of the expression.
    (define (with-thunk expression receive)
      (with-temporary (code lambda '() expression) (lambda (thunk) (receive (list thunk)))))

    (define (literal-test subject datum)
      (cond ((null? datum) (code null? subject))
            ((or (identifier? datum) (boolean? datum)) (code eq? subject (code quote datum)))
            ((or (number? datum) (char? datum)) (code eqv? subject datum))
            (else (code equal? subject (code quote datum)))))

    ;;; Variables

    ;; A variable that occurs again must be equal to what it matched before.
    (define (bind name gathered? expression bound succeed fail)
      (if (assq name bound)
          (code if (code equal? name expression) (succeed bound) fail)
          (code let `((,name ,expression)) (succeed (cons (cons name gathered?) bound)))))

    (define (unbound-variables pattern bound)
      (remove (lambda (name) (assq name bound)) (pattern-variables pattern)))

    ;; Under an ellipsis, each item is compared with these variables. The others are gathered anew,
    ;; and compared as whole lists.
    (define (ungathered bound)
      (remove cdr bound))

    ;; Binds each name to a list that has been gathered in reverse.
    (define (bind-gathered names lists bound succeed fail)
      (if (null? names)
          (succeed bound)
          (bind (car names) #t (code reverse (car lists)) bound
                (lambda (bound) (bind-gathered (cdr names) (cdr lists) bound succeed fail))
                fail)))

    (define (empty-lists lists)
      (map (lambda (each) (list each (code quote '()))) lists))

    (define (gathering names lists)
      (map (lambda (name each) (code cons name each)) names lists))

    (define (accessor kind name place)
      (unless place
        (error "match: expected get! or set! inside a pair, a vector or a record, got" name))
      (if (eq? kind 'getter)
          (code lambda '() place)
          (let ((store (case (identifier->symbol (car place))
                         ((car) 'set-car!)
                         ((cdr) 'set-cdr!)
                         ((vector-ref) 'vector-set!)
                         ((%record-field) '%record-field))))
            (code lambda (list (r 'obj)) `(,(r store) ,@(cdr place) ,(r 'obj))))))

    ;;; Alternatives

    (define (match-all patterns subject place bound succeed fail)
      (if (null? patterns)
          (succeed bound)
          (match-one (car patterns) subject place bound
                     (lambda (bound) (match-all (cdr patterns) subject place bound succeed fail))
                     fail)))

    (define (match-first patterns subject place bound succeed fail)
      (if (null? patterns)
          fail
          (with-thunk (match-first (cdr patterns) subject place bound succeed fail)
            (lambda (next) (match-one (car patterns) subject place bound succeed next)))))

    ;; All the alternatives call one procedure. A variable that only others bind is #f.
    (define (match-any pattern subject place bound succeed fail)
      (let* ((names (unbound-variables pattern bound))
             (gathered (gathered-variables pattern))
             (entries (map (lambda (name) (cons name (memq name gathered))) names)))
        (with-temporary (code lambda names (succeed (append entries bound)))
          (lambda (join)
            (match-first (cdr pattern) subject place bound
                         (lambda (bound)
                           (cons join (map (lambda (name) (and (assq name bound) name)) names)))
                         fail)))))

    ;;; Containers

    ;; Each of the parts is (place . pattern).
    (define (match-parts parts bound succeed fail)
      (if (null? parts)
          (succeed bound)
          (match-place (cdar parts) (caar parts) bound
                       (lambda (bound) (match-parts (cdr parts) bound succeed fail))
                       fail)))

    (define (match-place pattern place bound succeed fail)
      (with-temporary place (lambda (part) (match-one pattern part place bound succeed fail))))

    ;; Matches a repeat's element `count` times. A cursor, which is a pair or an index, moves along
    ;; from `start`. `finish` is like `succeed`, but is also given the cursor.
    (define (match-repeatedly pattern count start place-at advance bound finish fail)
      (let-values (((element least most rest) (apply values (cdr pattern))))
        (let* ((names (unbound-variables element (ungathered bound)))
               (lists (map (lambda (name) (temporary)) names))
               (loop (temporary))
               (left (temporary))
               (cursor (temporary)))
          (with-temporary count
            (lambda (count)
              (code if (if most (code <= least count most) (code <= least count))
                    (code let loop `((,left ,count) (,cursor ,start) ,@(empty-lists lists))
                          (code if (code = left 0)
                                (bind-gathered names lists bound
                                               (lambda (bound) (finish rest cursor bound))
                                               fail)
                                (match-place element (place-at cursor) (ungathered bound)
                                             (lambda (inner)
                                               `(,loop ,(code - left 1) ,(advance cursor)
                                                       ,@(gathering names lists)))
                                             fail)))
                    fail))))))

    (define (count-of-pairs subject)
      (code do `((,(r 'rest) ,subject ,(code cdr (r 'rest))) (,(r 'n) 0 ,(code + (r 'n) 1)))
            (list (code not (code pair? (r 'rest))) (r 'n))))

    (define (match-list-repeat pattern subject bound succeed fail)
      (let-values (((element least most rest) (apply values (cdr pattern))))
        (define (repeated)
          (match-repeatedly pattern (code - (count-of-pairs subject) (chain-length rest)) subject
                            (lambda (pair) (code car pair))
                            (lambda (pair) (code cdr pair))
                            bound
                            (lambda (rest pair bound) (match-one rest pair #f bound succeed fail))
                            fail))
        (define whole-list?
          (and (eq? (car element) 'variable) (not (assq (cadr element) bound))
               (= least 0) (not most) (equal? rest '(literal ()))))
        (if (equal? (chain-end rest) '(literal ()))
            (code if (code list? subject)
                  (if whole-list? (bind (cadr element) #t subject bound succeed fail) (repeated))
                  fail)
            (repeated))))

    ;; The vector is known to be long enough for the items. The index is an expression.
    (define (match-items items subject index bound succeed fail)
      (define (place-at index) (code vector-ref subject index))
      (define (advance index) (if (number? index) (+ index 1) (code + index 1)))
      (define (match-rest rest index bound) (match-items rest subject index bound succeed fail))
      (case (car items)
        ((pair)
         (match-place (cadr items) (place-at index) bound
                      (lambda (bound) (match-rest (caddr items) (advance index) bound))
                      fail))
        ((repeat)
         (match-repeatedly items
                           (code - (code vector-length subject) index
                                 (chain-length (list-ref items 4)))
                           index place-at advance bound match-rest fail))
        (else
         (if (equal? items '(literal ()))
             (succeed bound)
             (with-temporary (code vector->list subject index)
               (lambda (rest) (match-one items rest #f bound succeed fail)))))))

    (define (match-vector items subject bound succeed fail)
      (code if (code and (code vector? subject)
                     (list (r (if (equal? (chain-end items) '(literal ())) '= '>=))
                           (code vector-length subject)
                           (chain-length items)))
            (match-items items subject 0 bound succeed fail)
            fail))

    (define (match-record expression fields subject bound succeed fail)
      (with-temporary expression
        (lambda (type)
          (define (part field)
            (cons (code %record-field subject type (code quote (car field))) (cdr field)))
          (code if (code %record-of? subject type)
                (match-parts (map part fields) bound succeed fail)
                fail))))

    ;; Searches a tree depth first for the goal, entering each list whose first item matches the
    ;; step. The thunk `next` goes on with the rest of the search.
    (define (match-search step goal subject bound succeed fail)
      (let* ((names (unbound-variables step (ungathered bound)))
             (lists (map (lambda (name) (temporary)) names))
             (visit (temporary))
             (tree (temporary))
             (next (temporary))
             (each (temporary))
             (rest (temporary)))
        (define (visit-children inner)
          (code let each `((,rest ,(code cdr tree)))
                (code if (code pair? rest)
                      `(,visit ,(code car rest) ,(code lambda '() (list each (code cdr rest)))
                               ,@(gathering names lists))
                      (list next))))
        (code let visit `((,tree ,subject) (,next ,(code lambda '() fail)) ,@(empty-lists lists))
              (with-thunk (code if (code pair? tree)
                                (match-place step (code car tree) (ungathered bound)
                                             visit-children (list next))
                                (list next))
                (lambda (deeper)
                  (match-one goal tree #f bound
                             (lambda (bound) (bind-gathered names lists bound succeed fail))
                             deeper))))))

    (define (match-one pattern subject place bound succeed fail)
      (case (car pattern)
        ((variable) (bind (cadr pattern) #f subject bound succeed fail))
        ((getter setter)
         (bind (cadr pattern) #f (accessor (car pattern) (cadr pattern) place) bound succeed fail))
        ((literal) (code if (literal-test subject (cadr pattern)) (succeed bound) fail))
        ((test) (code if (list (cadr pattern) subject) (succeed bound) fail))
        ((view)
         (with-temporary (list (cadr pattern) subject)
           (lambda (result) (match-one (caddr pattern) result #f bound succeed fail))))
        ((and) (match-all (cdr pattern) subject place bound succeed fail))
        ((or) (match-any pattern subject place bound succeed fail))
        ((not)
         (with-thunk (succeed bound)
           (lambda (go-on) (match-one (cadr pattern) subject place bound (lambda (inner) fail) go-on))))
        ((pair)
         (code if (code pair? subject)
               (match-parts (map cons (list (code car subject) (code cdr subject)) (cdr pattern))
                            bound succeed fail)
               fail))
        ((repeat) (match-list-repeat pattern subject bound succeed fail))
        ((vector) (match-vector (cadr pattern) subject bound succeed fail))
        ((record) (match-record (cadr pattern) (cddr pattern) subject bound succeed fail))
        ((search) (match-search (cadr pattern) (caddr pattern) subject bound succeed fail))))

    ;;; Clauses

    (define (match-clause clause subject next)
      (unless (and (list? clause) (>= (length clause) 2))
        (error "match: expected (pattern body ...), got" clause))
      (let ((first (cadr clause)))
        (match-one (parse-pattern (car clause)) subject #f '()
                   (lambda (bound)
                     (if (and (pair? first) (named? (car first) '=>))
                         (if (and (list? first) (= (length first) 2) (identifier? (cadr first)))
                             `(,(r 'let) ((,(cadr first) ,next)) . ,(cddr clause))
                             (error "match: expected (=> name), got" first))
                         `(,(r 'let) () . ,(cdr clause))))
                   (list next))))

    ;; Each clause is a thunk that the one before calls, so that a long match nests no deeper.
    (define (match-clauses clauses subject)
      (let ((first (temporary)))
        (let next ((clauses clauses) (name first) (thunks '()))
          (define (with-thunk-of body) (cons (list name (code lambda '() body)) thunks))
          (if (null? clauses)
              (code letrec
                    (reverse (with-thunk-of (code error "match: no pattern matches" subject)))
                    (list first))
              (let ((following (temporary)))
                (next (cdr clauses) following
                      (with-thunk-of (match-clause (car clauses) subject following))))))))

    (define (expand-match form rename)
      (unless (and (list? form) (pair? (cdr form)))
        (error "match: expected (match expression clause ...), got" form))
      (parameterize ((current-rename rename) (latest-temporary (rename 'match)))
        (with-temporary (cadr form) (lambda (subject) (match-clauses (cddr form) subject)))))

    (define (expand-match-define form rename)
      (unless (and (list? form) (= (length form) 3))
        (error "match-define: expected (match-define pattern expression), got" form))
      (let ((names (pattern-variables (parse-pattern (cadr form)))))
        `(,(rename 'define-values) ,names
          (,(rename 'match) ,(caddr form) (,(cadr form) (,(rename 'values) . ,names))))))))
