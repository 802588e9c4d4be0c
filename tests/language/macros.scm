;;; The macros of R7RS 4.3, and explicit-renaming macros.
(import (scheme base) (scheme cxr) (scheme eval) (foster syntax) (support tap))

(define (run form) (eval form (environment '(scheme base) '(foster syntax))))

;; What the operands become under one rule.
(define (rewrite pattern template operands)
  (run `(let-syntax ((m (syntax-rules (to) ((_ . ,pattern) ',template) ((_ . _) 'mismatch))))
          (m . ,operands))))

;;; Hygiene

(define-syntax my-or
  (syntax-rules ()
    ((_) #f)
    ((_ e) e)
    ((_ e more ...) (let ((temp e)) (if temp temp (my-or more ...))))))
(test "an inserted binding captures nothing" 7
      (let ((x #f) (y 7) (temp 8) (let odd?) (if even?)) (my-or x (let temp) (if y) y)))
(test "an inserted reference is not captured" 'outer
      (let ((x 'outer)) (let-syntax ((m (syntax-rules () ((_) x)))) (let ((x 'inner)) (m)))))
(test "let-syntax is not recursive" 1
      (let ((f (lambda () 1))) (let-syntax ((f (syntax-rules () ((_) (f))))) (f))))
(test "letrec-syntax is" #t
      (letrec-syntax ((ev? (syntax-rules () ((_) #t) ((_ a . b) (od? . b))))
                      (od? (syntax-rules () ((_) #f) ((_ a . b) (ev? . b)))))
        (ev? 1 2 3 4)))
(test "let-syntax has a body of its own" 1 (let ((x 1)) (let-syntax () (define x 2) x) x))
(test "each step of a recursion inserts its own variable" '(3 2 1)
      (letrec-syntax ((m (syntax-rules ()
                           ((_ () (t ...)) (list t ...))
                           ((_ (e . more) (t ...)) (let ((u e)) (m more (u t ...)))))))
        (m (1 2 3) ())))

(define-syntax define-counter
  (syntax-rules ()
    ((_ name) (begin (define (name) (step!))
                     (define (step!) (set! count (+ count 1)) count)
                     (define count 0)))))
(define count 'mine)
(define-counter next-a)
(define-counter next-b)
(test "inserted top-level names are hygienic, and may refer forward" '(2 1 mine)
      (begin (next-a) (list (next-a) (next-b) count)))
(test "as in a body" '(1 mine) (let () (define-counter next) (list (next) count)))

(define-syntax quoting (syntax-rules () ((_ x) (list '(a #(b x) . c) #(d) `(e ,'f) (case 'g ((g) 1))))))
(test "quoted identifiers become symbols again" '((a #(b 1) . c) #(d) (e f) 1) (quoting 1))
(define-syntax tagging (syntax-rules () ((_ x) '(tag x x))))
(test-assert "and sharing and cycles are kept"
             (let ((v (tagging #0=(1 . #0#))))
               (and (eq? (car v) 'tag) (eq? (cadr v) (caddr v)) (eq? (cadr v) (cdadr v)))))

;;; Patterns and templates

(test '((1 3) (2 4)) (rewrite '((a b) ...) '((a ...) (b ...)) '((1 2) (3 4))))
(test '(4 (1 2) 3) (rewrite '(a ... b c) '(c (a ...) b) '(1 2 3 4)))
(test '(2 () 1) (rewrite '(a ... b c) '(c (a ...) b) '(1 2)))
(test 'mismatch (rewrite '(a ... b c) 'c '(1)))
(test '((1) 2 3) (rewrite '(a ... b . c) '((a ...) b c) '(1 2 . 3)))
(test '((1 2) ()) (rewrite '(a ... . c) '((a ...) c) '(1 2)))
(test '(() 5) (rewrite '((a ... . c)) '((a ...) c) '(5)))
(test 'mismatch (rewrite '(a ...) '(a ...) '(1 . 2)))
(test 'mismatch (rewrite '((a b) ...) '((a b) ...) '((1 2) (3))))
(test '(0 (1 2) (3 4)) (rewrite '((a b) ...) '(0 (a b) ...) '((1 2) (3 4))))
(test '#(3 1 2) (rewrite '(#(a ... b)) '#(b a ...) '(#(1 2 3))))
(test 'mismatch (rewrite '(#(a)) 'a '((1))))
(test '(1 2 3) (rewrite '((a ...) ...) '(a ... ...) '((1) () (2 3))))
(test '((2 3 1) (4)) (rewrite '((a b ...) ...) '((b ... a) ...) '((1 2 3) (4))))
(test '((0 1) (0 2)) (rewrite '(k a ...) '((k a) ...) '(0 1 2)))
(test '((1 x y) (2 x y)) (rewrite '((a ...) (b ...)) '((a b ...) ...) '((1 2) (x y))))
(test '((1 1 2 .  0) (2 1 2 . 0)) (rewrite '(a ...) '((a a ... . 0) ...) '(1 2)))
(test '(1 2 . 3) (rewrite '((a ...) b) '(a ... . b) '((1 2) 3)))
(test '(... (1 ...) (... ...)) (rewrite '(a) '((... ...) (... (a ...)) (... (... ...))) '(1)))
(test '(_ 2) (rewrite '(_ a _) '(_ a) '(1 2 3)))
(test 'yes (rewrite '(1 "s" #\c 2.5 #u8(1) #f) 'yes '(1 "s" #\c 2.5 #u8(1) #f)))
(test 'mismatch (rewrite '(1) 'yes '(1.0)))
(test '(1 2) (rewrite '(a to b) '(a b) '(1 to 2)))
(test 'mismatch (rewrite '(a to b) '(a b) '(1 from 2)))

(define-syntax else? (syntax-rules (else) ((_ else) #t) ((_ other) #f)))
(test "a literal matches by binding" '(#t #f) (list (else? else) (let ((else 1)) (else? else))))
(test "under any name" #t
      (eval '(let-syntax ((m (syntax-rules (else) ((_ else) #t)))) (m otherwise))
            (environment '(scheme base) '(rename (scheme base) (else otherwise)))))
(test "the keyword's place in a pattern binds nothing" 'a
      (let-syntax ((m (syntax-rules () ((a) 'a)))) (m)))
(test "an ellipsis may be chosen" '((1 ...) (2 ...))
      (let-syntax ((m (syntax-rules ::: () ((_ a :::) '((a ...) :::))))) (m 1 2)))
(test "and ... is then a variable like any other" '(2 1)
      (let-syntax ((m (syntax-rules ::: () ((_ a ...) '(... a))))) (m 1 2)))
(test "a literal ellipsis or underscore is only a literal" '((1 ...) under other)
      (let-syntax ((m (syntax-rules (... _) ((m a ...) '(a ...)) ((m _) 'under) ((m . b) 'other))))
        (list (m 1 ...) (m _) (m 1))))
(test "a shadowed ellipsis is a variable" '(1 2)
      (let ((... 2)) (let-syntax ((m (syntax-rules () ((_ a) (list a ...))))) (m 1))))

(test-error "pattern variables are distinct" "duplicate pattern variable a" (rewrite '(a a) 1 '()))
(test-error "one ellipsis to a list" "misplaced" (rewrite '(a ... b ...) 1 '()))
(test-error "an ellipsis follows something" "misplaced" (rewrite '((... a)) 1 '()))
(test-error "a variable keeps its ellipses" "too few ellipses" (rewrite '(a ...) 'a '()))
(test-error "an ellipsis needs a variable" "too many ellipses" (rewrite '(a) '(a ...) '()))
(test-error "lists repeat in step" "differ in length"
            (rewrite '((a ...) (b ...)) '((a b) ...) '((1 2) (3))))
(test-error "a use must match" "no rule matches (m 1)"
            (run '(let-syntax ((m (syntax-rules ()))) (m 1))))
(test-error "a keyword needs a transformer" "expected a transformer" (run '(define-syntax m 5)))
(test-error "syntax-error reports at expansion" "bad thing (x 1) 2"
            (run '(let-syntax ((m (syntax-rules () ((_ a) (syntax-error "bad thing" (x a) 2)))))
                    (lambda () (m 1)))))

;;; Macros that make macros

(define-syntax be-like-begin
  (syntax-rules ()
    ((_ name) (define-syntax name (syntax-rules () ((_ e (... ...)) (begin e (... ...))))))))
(be-like-begin sequence)
(test 4 (sequence 1 2 3 4))

(define-syntax define-constant
  (syntax-rules ()
    ((_ name e) (begin (define hidden e) (define-syntax name (syntax-rules () ((_) hidden)))))))
(define-constant one 1)
(define-constant two 2)
(test '(1 2) (list (one) (two)))

(test "an inserted pattern variable differs from the user's literal" 'distinct
      (let-syntax ((m (syntax-rules ()
                        ((_ i) (let-syntax ((n (syntax-rules (i) ((_ k) 'distinct) ((_ y) 'same))))
                                 (n z))))))
        (m k)))
(define-syntax constantly (syntax-rules () ((_ e) (syntax-rules () ((_) e)))))
(test "a macro may expand to a transformer" 3 (let-syntax ((m (constantly 3))) (m)))
(test "a keyword may be given a second name" 2 (let-syntax ((si if)) (si #f 1 2)))

;;; Explicit renaming

(define-syntax swap!
  (er-macro-transformer
   (lambda (form rename compare)
     (let ((a (cadr form)) (b (caddr form)))
       `(,(rename 'let) ((,(rename 'tmp) ,a))
         (,(rename 'set!) ,a ,b)
         (,(rename 'set!) ,b ,(rename 'tmp)))))))
(test "renamed identifiers are hygienic" '(2 1) (let ((tmp 1) (let 2)) (swap! tmp let) (list tmp let)))

(define-syntax with-it
  (er-macro-transformer (lambda (form r c) `(,(r 'let) ((it ,(cadr form))) ,@(cddr form)))))
(test "others are the user's" 6 (with-it 5 (+ it 1)))

(define-syntax er-else? (er-macro-transformer (lambda (form r c) (c (cadr form) (r 'else)))))
(define-syntax passes-else (syntax-rules () ((_) (er-else? else))))
(test "compare goes by binding" '(#t #f #f #t)
      (list (er-else? else) (er-else? 1) (let ((else 1)) (er-else? else))
            (let ((else 1)) (passes-else))))

(define-syntax kinds
  (er-macro-transformer
   (lambda (form r c)
     (list (r 'quote)
           (map (lambda (part) (and (identifier? part) (symbol->string (identifier->symbol part))))
                (cons (r 'renamed) (cdr form)))))))
(define-syntax inserts (syntax-rules () ((_ part ...) (kinds inserted part ...))))
(test "an identifier has a name, whoever wrote it" '("renamed" "inserted" "plain" #f #f #f)
      (inserts plain 1 "text" (list)))
(test-error "nothing else has" "expected an identifier, got 5" (identifier->symbol 5))

(test "a transformer may use the definitions before it, in one begin" 42
      (run '(begin (define (half) 21)
                   (define-syntax m (er-macro-transformer (lambda (f r c) (* (factor) (half)))))
                   (define (factor) 2)
                   (m))))
(test-error "but no local variable" "cannot use the local variable x"
            (run '(let ((x 1)) (let-syntax ((m (er-macro-transformer (lambda (f r c) x)))) (m)))))
(test-error "an identifier that is carried out of its scope is refused" "local variable x"
            (run '(begin
                    (define kept #f)
                    (define-syntax recall (er-macro-transformer (lambda (f r c) kept)))
                    (list (let ((x 1))
                            (let-syntax ((keep (er-macro-transformer
                                                (lambda (f r c) (set! kept (r 'x)) 0))))
                              (keep)))
                          (recall)))))
(test "what a transformer raises can be caught" 'oops
      (guard (e (#t e))
        (run '(let-syntax ((m (er-macro-transformer (lambda (f r c) (raise 'oops))))) (m)))))
(test-error "a transformer is a procedure" "expected a procedure, got 5"
            (run '(define-syntax m (er-macro-transformer 5))))

(test-end)
