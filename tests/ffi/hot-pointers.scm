;;; Machine code may keep a pointer as a bare address, and make its object only when it escapes. It is
;;; still one object, however it escapes, and it still keeps its memory alive.
(import (scheme base) (srfi 1) (foster ffi) (foster gc) (support tap) (ffi programs probes))

(define-c (library probes) "
  bool call_with_pointers(bool (*f)(int *, int *, bool), int *a, int *b, bool flag);
  int *call_for_pointer(int *(*f)(int *), int *p);")
(define echo (c-function probes "int *echo_pointer(int *)"))

(define ints (c-new "int[]" '(10 20)))
(define holder (c-new "int *"))

;; The flag is #f until the procedure is hot, and later is often #t, so that it is compiled again.
(define (always-holds? holds?)
  (let loop ((i 0))
    (or (= i 2500) (and (holds? (and (> i 500) (odd? i))) (loop (+ i 1))))))

(define sources '(argument loaded returned loaded-and-tested returned-and-tested))

;; Claims that the body is true, where `p` is `target` as it comes from each source in turn. A test for
;; NULL lets a pointer stay unboxed, where otherwise it would share its variable with #f.
(define-syntax test-pointer
  (syntax-rules ()
    ((_ claim target (p rare?) body ...)
     (test claim sources
           (let ((f (c-callback "bool(int *, int *, bool)" (lambda (p other rare?) body ...))))
             (filter-map
              (lambda (source holds?) (and (always-holds? holds?) source))
              sources
              (list (lambda (rare?) (call_with_pointers f target #f rare?))
                    (lambda (rare?) (c-set! holder target) (let ((p (c-ref holder))) body ...))
                    (lambda (rare?) (let ((p (echo target))) body ...))
                    (lambda (rare?)
                      (c-set! holder target)
                      (let ((p (c-ref holder))) (if p (let () body ...) (let () body ...))))
                    (lambda (rare?)
                      (let ((p (echo target))) (if p (let () body ...) (let () body ...)))))))))))

(define kept (make-vector 2 #f))
(define (keep! i p) (vector-set! kept i p))
(define (itself x) x)

;; No caller inlines these two.
(define (one-pointer? . all)
  (every (lambda (p)
           (and (eq? p (car all)) (c-pointer=? p ints) (not (c-length p))
                (string=? (c-type->string (c-type-of p)) "int *")))
         all))
(define (keep-elsewhere! . arguments) (apply keep! arguments))

(define (kept-one?) (one-pointer? (vector-ref kept 0) (vector-ref kept 1)))

;;; Identity

(test-pointer "a pointer that is stored twice is one object" ints (p rare?)
  (vector-set! kept 0 p)
  (vector-set! kept 1 p)
  (kept-one?))

(test-pointer "so is one that inlined procedures pass on and store" ints (p rare?)
  (keep! 0 (itself p))
  (keep! 1 p)
  (kept-one?))

(test-pointer "one that is used on both sides of a call" ints (p rare?)
  (keep-elsewhere! 0 p)
  (keep! 1 p)
  (kept-one?))

(test-pointer "or of a foreign call" ints (p rare?)
  (let ((q p))
    (echo p)
    (one-pointer? p q)))

(test-pointer "one that escapes in one branch, and again after it" ints (p rare?)
  (if rare? (keep! 0 p) (c-ref p))
  (keep! 1 p)
  (or (not rare?) (kept-one?)))

(test-pointer "one that escapes only rarely" ints (p rare?)
  (if rare? (one-pointer? p p) (= (c-ref p) 10)))

(test-pointer "one that a branch chooses" ints (p rare?)
  (let ((q (if rare? p ints)) (r (if rare? p #f)))
    (and (eq? rare? (eq? p q)) (or (not rare?) (one-pointer? p q r)))))

(test-pointer "one that escapes in each turn of a loop" ints (p rare?)
  (do ((i 0 (+ i 1))) ((= i 2) (kept-one?)) (vector-set! kept i p)))

(test-pointer "one that a loop passes around" ints (p rare?)
  (let loop ((i 0) (a p) (b ints))
    (if (< i 4) (loop (+ i (quotient (c-ref a) 10)) b a) (one-pointer? a p))))

(test-pointer "one that closures capture" ints (p rare?)
  (keep! 0 (lambda () p))
  (keep! 1 (lambda () p))
  (one-pointer? p ((vector-ref kept 0)) ((vector-ref kept 1))))

(test-pointer "one in an assigned variable" ints (p rare?)
  (let ((q #f))
    (keep! 0 (lambda () q))
    (set! q p)
    (one-pointer? p ((vector-ref kept 0)))))

(test-pointer "one in lists, vectors and multiple values" ints (p rare?)
  (let-values (((a b) (values p (list p p (vector p)))))
    (one-pointer? a (first b) (second b) (vector-ref (third b) 0))))

(test-pointer "one that is compared" ints (p rare?)
  (let ((q (itself p)))
    (and (eq? p q) (eqv? p q) (equal? p q) (pair? (memq p (list 1 q))) (c-pointer? p)
         (not (eq? p ints)) (not (pair? p)) (not (number? p)) (not (boolean? p)))))

(define (sum-and-both n a b) (let ((sum (+ n 1))) (list sum a b)))
(test-pointer "one that is live in two frames when a guess fails" ints (p rare?)
  (let ((all (sum-and-both (if rare? 1/2 1) p p)))
    (one-pointer? p (second all) (third all))))

(test-pointer "one that an error names" ints (p rare?)
  (guard (raised (#t (one-pointer? p (car (error-object-irritants raised)))))
    (or (not rare?) (car p))))

(test-pointer "one in a continuation that is entered twice" ints (p rare?)
  (let ((i+again (call/cc (lambda (k) (cons 0 k)))))
    (keep! (car i+again) p)
    (if (= (car i+again) 0) ((cdr i+again) (list 1)) (kept-one?))))

(test-assert "two arguments are two objects, even with one address"
             (let ((f (c-callback "bool(int *, int *, bool)"
                                  (lambda (a b rare?) (and (c-pointer=? a b) (not (eq? a b)))))))
               (always-holds? (lambda (rare?) (call_with_pointers f ints ints rare?)))))

(test "a pointer that is made in each turn of a loop keeps its own address" (iota 1000 1)
      (do ((i 1000 (- i 1))
           (all '() (cons (echo (c-cast "int *" i)) all)))
          ((= i 0) (map (lambda (p) (c-cast "intptr_t" p)) all))))

(let ((raised #f))
  (define f
    (c-callback "bool(int *, int *, bool)" (lambda (a b rare?) (if rare? (raise a) (= (c-ref a) 10)))
                'fallback-procedure (lambda (condition a b rare?)
                                      (set! raised (list condition a b))
                                      #t)))
  (test-assert "a fallback procedure gets a hot callback's pointers"
               (always-holds? (lambda (rare?)
                                (guard (condition (#t (c-pointer=? condition ints)))
                                  (call_with_pointers f ints #f rare?))
                                (or (not rare?)
                                    (and (c-pointer=? (second raised) ints) (not (third raised))))))))

;;; NULL

(define (message-of thunk) (guard (raised (#t (error-object-message raised))) (thunk)))

(define-syntax test-null
  (syntax-rules ()
    ((_ claim (p null?) body ...)
     (begin (define (target rare?) (and (not rare?) ints))
            (test-pointer claim (target null?) (p null?) body ...)))))

(test-null "NULL is false" (p null?) (if p (not null?) null?))
(test-null "it is #f" (p null?)
  (and (eq? null? (eq? p #f)) (eq? null? (not p)) (eq? null? (boolean? p))))
(test-null "it is no pointer" (p null?) (eq? null? (not (c-pointer? p))))
(test-null "it is stored as #f" (p null?) (keep! 0 p) (eq? null? (not (vector-ref kept 0))))
(test-null "it goes back to C" (p null?) (eq? null? (not (echo p))))

(test "reading through a NULL argument is an error" '("c-ref: the pointer is null" #t)
      (let ((f (c-callback "bool(int *, int *, bool)" (lambda (a b rare?) (= (c-ref a 1) 20)))))
        (always-holds? (lambda (rare?) (call_with_pointers f ints #f #f)))
        (map (lambda (p) (message-of (lambda () (call_with_pointers f p #f #f)))) (list #f ints))))

(test-assert "a callback may return its pointer, or NULL"
             (let ((f (c-callback "int *(int *)" (lambda (p) p))))
               (always-holds? (lambda (rare?)
                                (let ((p (and (not rare?) ints)))
                                  (c-pointer=? (call_for_pointer f p) p))))))

;;; Lifetime

(define (churn)
  (collect-garbage)
  (do ((i 0 (+ i 1))) ((= i 3000)) (c-new "int[]" '(-1 -1))))

(define (replace-held!) (c-set! holder (c-new "int[]" '(10 20))))

(test "a pointer that was loaded keeps its memory alive" 20
      (do ((i 0 (+ i 1))
           (result #f (begin (replace-held!)
                             (let ((p (c-ref holder)))
                               (c-set! holder #f)
                               (when (= i 1000) (churn))
                               (c-ref p 1)))))
          ((> i 1000) result)))

(define (read-after-allocating p count)
  (do ((i 0 (+ i 1)) (junk #f (vector -1 -1 -1))) ((= i count) (and junk (c-ref p 1)))))

(test "so it does while only machine code allocates" 20
      (do ((i 0 (+ i 1))
           (result #f (begin (replace-held!)
                             (let ((p (c-ref holder)))
                               (c-set! holder #f)
                               (and p (read-after-allocating p (if (= i 1000) 2000000 1)))))))
          ((> i 1000) result)))

(test "a pointer that a hot c-set! stores keeps its memory alive" 20
      (begin (do ((i 0 (+ i 1))) ((= i 1000)) (replace-held!))
             (churn)
             (c-ref holder 0 1)))

(test-end)
