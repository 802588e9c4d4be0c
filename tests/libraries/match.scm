;;; (foster match).
(import (scheme base) (scheme eval) (foster match) (support tap))

;; The list of the variables' values if the pattern matches, or else #f.
(define-syntax try
  (syntax-rules ()
    ((_ expression pattern variable ...) (match expression (pattern (list variable ...)) (_ #f)))))

(define (run form) (eval form (environment '(scheme base) '(foster match))))

(test "literals" '(number string char boolean null symbol bytes list other)
      (map (match-lambda (7 'number) ("s" 'string) (#\c 'char) (#f 'boolean) (() 'null)
                         ('s 'symbol) (#u8(1) 'bytes) ('(a #(b)) 'list) (_ 'other))
           (list 7 (string #\s) #\c #f '() 's (bytevector 1) (list 'a (vector 'b)) 7.0)))
(test "lists" '((1 2 (3)) #f #f)
      (list (try '(1 (2) 3) (a (b) . c) a b c) (try '(1 2) (a) a) (try 5 (a . b) a)))
(test "vectors" '((1 2) #f #f)
      (list (try #(1 2) #(a b) a b) (try #(1 2 3) #(a b) a) (try '(1 2) #(a b) a)))
(test "a vector's items are never keywords" '(1 2) (try #(1 2) #(not b) not b))
(test "a repeated variable must be equal" '(("a")) (try (list '("a") (list "a")) (x x) x))
(test #f (try '(1 2) (x x) x))
(test "_ may be repeated" '() (try '(1 2) (_ _)))
(test "the expression is evaluated once" 1
      (let ((n 0)) (match (begin (set! n (+ n 1)) n) (0 'no) (2 'no) (_ n))))
(test "a body may define" 3 (match 1 (x (define y 2) (+ x y))))
(test "a body is in tail position" 'done
      (let next ((n 20000)) (match n (0 'done) ((? odd?) (next (- n 1))) (_ (next (- n 1))))))

;;; Ellipses

(test '((a b) (1 2)) (match '((a . 1) (b . 2)) (((k . v) ...) (list k v))))
(test '(() ()) (match '() (((k . v) ___) (list k v))))
(test "nested" '((a b) ((1 2) ())) (match '((a 1 2) (b)) (((k v ...) ...) (list k v))))
(test "with items after" '(1 (2 3) 4 5) (match '(1 2 3 4 5) ((a b ... c d) (list a b c d))))
(test "too short for those" #f (try '(1) (a ___ b c) a))
(test "with a dotted tail" '((1) 2 3) (try '(1 2 . 3) (a ___ b . c) a b c))
(test "an improper list is no list" '(#f #f) (list (try '(1 . 2) (a ___) a) (try '(1 . 2) ((? odd?) ___))))
(test "nor is a circular one" #f (let ((ring (list 1))) (set-cdr! ring ring) (try ring ((? odd?) ___))))
(test "one item that fails" #f (try '(1 3 4) ((? odd? n) ___) n))
(test "in a vector" '(1 (2 3) 4) (try #(1 2 3 4) #(a b ___ c) a b c))
(test '(#f (1 () 2)) (list (try #(1) #(a b ___ c) a) (try #(1 2) #(a b ___ c) a b c)))
(test "counts" '((#f #f #f #f) (#t #f #f #f) (#t #t #t #t) (#t #t #f #t) (#t #t #f #f))
      (map (lambda (items)
             (map list? (list (try items (_ ..1)) (try items (_ __2)) (try items (_ ..= 2))
                              (try items (_ ..* 2 3)))))
           '(() (1) (1 2) (1 2 3) (1 2 3 4))))
(test "gathered lists are compared whole" '(((1 2)) #f)
      (list (try '((1 2) (1 2)) ((x ___) ((? number? x) ___)) x) (try '((1) (2)) ((x ___) (x ___)) x)))

(test "each item is compared with a variable from outside the ellipsis" '(((2 3)) #f () #f)
      (list (try '(1 (1 2) (1 3)) (k (k v) ___) v) (try '(1 (1 2) (2 3)) (k (k v) ___) v)
            (try '(1 1 1) (k k ___)) (try '(1 1 2) (k k ___))))
(test "an alternative's gathered list is still one" '((1 2))
      (try '(#(1 2) (1 2)) ((or (x ___) #(x ___)) (x ___)) x))

;;; Combinations

(test "and" '((1 2) 1) (try '(1 2) (and whole (first . _)) whole first))
(test "or" '((1) (2) #f) (map (lambda (x) (try x (or ('a n) (n 'b)) n)) '((a 1) (2 b) (c c))))
(test "a variable of another alternative is #f" '(#f 2) (try 2 (or (and 1 a) (and 2 b)) a b))
(test "the empty ones" '(() #f) (list (try 1 (and)) (try 1 (or))))
(test "not" '(#f #f (3)) (map (lambda (x) (try x (and n (not 1 2)) n)) '(1 2 3)))
(test "a predicate sees earlier variables" '((1 2) #f)
      (map (lambda (x) (try x (a (? (lambda (b) (< a b)) b)) a b)) '((1 2) (2 1))))
(test "=" '(3) (try "abc" (= string-length n) n))
(test "a later clause does not see an earlier one's variables" 'outer
      (let ((a 'outer)) (match '(1 2) ((a 3) a) (_ a))))
(test "=> tries the later clauses" 'odd (match 1 (n (=> next) (if (even? n) 'even (next))) (_ 'odd)))

;;; Quasi-patterns

(test '(1 2) (try '(add 1 2) `(add ,a ,b) a b))
(test #f (try '(sub 1 2) `(add ,a ,b) a b))
(test '((1 2)) (try '(f 1 2) `(f ,@rest) rest))
(test '((1 2)) (try '(f 1 2 end) `(f ,@middle end) middle))
(test '((2)) (try '(f . (2)) `(f . ,rest) rest))
(test '((a b) (1 2)) (try '(let (a 1) (b 2)) `(let (,name ,init) ___) name init))
(test '(1 (2 3)) (try #(v 1 2 3) `#(v ,a ,@b) a b))
(test "an inner quasiquote is data" '(1) (try '(a `(b ,(c 1))) `(a `(b ,(c ,n))) n))

;;; Records

(define-record-type point (make-point x y) point? (x point-x) (y point-y))
(define-record-type cell (cell contents) cell? (contents cell-contents))

(test "by position" '(1 2) (try (make-point 1 2) ($ point a b) a b))
(test "the first fields alone" '(1) (try (make-point 1 2) ($ point a) a))
(test "by name" '(2) (try (make-point 1 2) (@ point (y b) (x 1)) b))
(test "Chibi's spellings" '((1) (2))
      (list (try (make-point 1 2) (struct point a) a) (try (make-point 1 2) (object point (y b)) b)))
(test "which are variables later in a list, as any keyword is at its end" '(2 4)
      (try '(1 2 3 4) (a object b not) object not))
(test-error "a macro in the pattern cannot swap in another type's record" "the pattern's type"
            (let ((swap! #f))
              (let-syntax ((grab (syntax-rules ()
                                   ((_ held) (set! swap! (lambda () (set! held (cell 1))))))))
                (try (make-point 1 2) (and (? grab) ($ point (? (lambda (x) (swap!))) y)) y))))
(test "another type" '(#f #f) (list (try (cell 1) ($ point a) a) (try 5 ($ point))))
(test "a type that shares its constructor's name" '(1) (try (cell 1) ($ cell a) a))
(test-error "no other procedure opens a record" "expected a record type"
            (try (make-point 1 2) ($ point? a) a))
(test-error "an unknown field" "no field z" (try (make-point 1 2) (@ point (z a)) a))
(test-error "too many fields" "no field 2" (try (make-point 1 2) ($ point a b c) a))

;;; Places

(test "set!" '((9 . 8) #(1 7) 6)
      (let ((pair (cons 1 2)) (items (vector 1 2)) (place (make-point 1 2)))
        (match (list pair items place)
          ((((set! a) . (set! b)) #(_ (set! c)) ($ point (set! d))) (a 9) (b 8) (c 7) (d 6)))
        (list pair items (point-x place))))
(test "get! reads when it is called" 5
      (let ((items (list 1))) (match items (((get! first)) (set-car! items 5) (first)))))
(test "under an ellipsis" #(0 0)
      (let ((items (vector 1 2)))
        (match items (#((set! store) ...) (for-each (lambda (each) (each 0)) store)))
        items))

;;; Searching a tree

(test '((html body p) "x")
      (try '(html (head) (body "t" (p (a "x")))) (path *** ('a text)) path text))
(test "the goal may be the whole" '(()) (try 'here (path *** 'here) path))
(test "the steps limit the search" #f (try '(a (b goal)) ('a *** 'goal)))

;;; The other forms

(test '(3 0) (map (lambda (args) (apply (match-lambda* ((a b) (+ a b)) (() 0)) args)) '((1 2) ())))
(test "match-let is parallel" '(1 2 outer)
      (let ((a 'outer)) (match-let (((a b) '(1 2)) (c a)) (list a b c))))
(test "named" 6 (match-let sum (((n . rest) '(1 2 3)) (total 0))
                  (if (null? rest) (+ total n) (sum rest (+ total n)))))
(test '(1 1) (match-let* (((a) '(1)) (#(b) (vector a))) (list a b)))
(test 'b (match-letrec (((f a) (list (lambda () b) 'a)) (#(b) #(b))) (f)))
(match-define (left . right) '(1 . 2))
(test '(1 2) (list left right))

;;; Hygiene

(test "the expansion's names are its own" '(1 (2))
      (let ((car #f) (if #f) (pair? #f) (let #f)) (try '(1 2) (a b ___) a b)))
(define-syntax with-inserted
  (syntax-rules () ((_ name) (match '(1 2) ((x name) (list x name))))))
(test "an inserted variable is not the user's" '(1 2) (with-inserted x))
(test "keywords need no import" 2
      (eval '(m:match '(1 2) ((_ ... (? even? n)) n))
            (environment '(only (scheme base) quote even?) '(prefix (foster match) m:))))

;;; Errors

(test-error "no clause" "match: no pattern matches (1 2)" (match '(1 2) ((a) a)))
(test-error "match-let" "no pattern matches 5" (match-let (((a) 5)) a))
(for-each (lambda (case) (test-error (car case) (cadr case) (run (car case))))
          '(((match) "expected (match expression clause ...)")
            ((match 1 (x)) "expected (pattern body ...)")
            ((match 1 (x (=>) 1)) "expected (=> name)")
            ((match 1 ((... a) 1)) "a pattern before the ellipsis")
            ((match 1 ((a ... b ...) 1)) "at most one ellipsis")
            ((match 1 ((a ..= b) 1)) "a count after ..=")
            ((match 1 ((?) 1)) "(? predicate pattern ...)")
            ((match 1 ((@ t x) 1)) "(field pattern)")
            ((match 1 ((a ,b) 1)) "a quasiquote around the comma")
            ((match 1 ((set! s) 1)) "inside a pair, a vector or a record")))

(test-end)
