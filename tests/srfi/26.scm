;;; SRFI 26, cut and cute.
(import (scheme base) (scheme eval) (srfi 26) (support tap))

(test '(() (1 2 3 4) (1 2 3 4) (1 2))
      (list ((cut list))
            ((cut list 1 <> 3 <>) 2 4)
            ((cut list 1 <> <...>) 2 3 4)
            ((cut <> 1 2) list)))
(test '(() (1 2 3 4) (1 2 3 4) (1))
      (list ((cute list <...>))
            ((cute list 1 <> 3 <>) 2 4)
            ((cute list 1 <> <...>) 2 3 4)
            ((cute <> <>) list 1)))
(define (counter) (let ((n 0)) (lambda () (set! n (+ n 1)) n)))
(test "cut evaluates at each call"
      '((1 a) (2 b))
      (let ((next (counter))) (map (cut list (next) <>) '(a b))))
(test "cute evaluates once"
      '((1 a) (1 b))
      (let ((next (counter))) (map (cute list (next) <>) '(a b))))
(test "no name is captured"
      '(1 2 3 4)
      (let ((slot 1) (value 2) (rest 3)) ((cute list slot value rest <...>) 4)))
(test-error "a slot too few" ((cut list <> <>) 1))
(test-error "<...> comes last" "only allowed last"
            (eval '(cut list <...> 1) (environment '(scheme base) '(srfi 26))))

(define (with-imports form . sets) (eval form (apply environment '(scheme base) sets)))

(test "the slots need not be imported" '(15 (1 2 3))
      (with-imports '(list ((cut + 10 <>) 5) ((cute list <> <...>) 1 2 3)) '(only (srfi 26) cut cute)))
(test "with a prefix, they work with it and without" '((1 2 3) (1 2 3))
      (with-imports '(list ((s:cut list <> <...>) 1 2 3) ((s:cut list s:<> s:<...>) 1 2 3))
                    '(prefix (srfi 26) s:)))
(eval '(define-library (relay) (export cut) (import (srfi 26))))
(test "a library may export cut alone" 15 (with-imports '((cut + 10 <>) 5) '(relay)))
(test "a variable named <> is no slot" '(own)
      (with-imports '(let ((<> 'own)) ((cut list <>))) '(only (srfi 26) cut)))

(eval '(define-library (others) (export <> last-slot?) (import (scheme base))
         (begin (define-syntax last-slot? (syntax-rules (<...>) ((_ <...>) #t) ((_ other) #f)))
                (define (<> a b) (not (= a b))))))
(test "another library's unbound literal matches, and its export of the name stands" '((#t #t) (#t #t))
      (map (lambda (sets) (apply with-imports '(list (last-slot? <...>) (<> 1 2)) sets))
           '(((srfi 26) (others)) ((others) (srfi 26)))))

(test-end)
