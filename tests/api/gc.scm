;;; (foster gc): collections, statistics and finalizers.
(import (scheme base) (scheme time) (foster control) (foster gc) (foster threads)
        (support tap))

(define (figure name) (cdr (assq name (collector-statistics))))

(define (collections-during thunk)
  (let ((before (figure 'collections)))
    (thunk)
    (- (figure 'collections) before)))

(define (make-garbage)
  (do ((i 0 (+ i 1))) ((= i 1000)) (make-vector 10000 i)))

(test-assert "collect-garbage collects" (positive? (collections-during collect-garbage)))
(test-assert "so does allocation" (positive? (collections-during make-garbage)))
(test "but not within without-collection" 0
      (without-collection (lambda () (collections-during make-garbage))))
(test "where collect-garbage says that it did not" #f (without-collection collect-garbage))
(test "an escape from without-collection ends it" #t
      (begin (call/cc (lambda (leave) (without-collection (lambda () (leave 0)))))
             (collect-garbage)))
(test "so does a shift" #t
      (begin (reset (without-collection (lambda () (shift k k))))
             (collect-garbage)))
(test "and a deadline that cuts the winds short" #t
      (let ((spin (lambda () (let loop () (loop)))))
        (guard (e (#t (collect-garbage)))
          (with-deadline 0.01 (lambda ()
                                (without-collection (lambda () (dynamic-wind list spin spin))))))))
(test-assert "the statistics count bytes" (> (figure 'bytes-allocated) 40000000))

;; Only the finalizer thread writes these.
(define finalized '())
(define (note! object) (set! finalized (cons (car object) finalized)))

(define kept (list 'kept))
(add-finalizer! kept note!)
(do ((i 0 (+ i 1))) ((= i 100)) (add-finalizer! (list i) note!))

;; The collector is conservative, so a few objects may linger.
(test-assert "finalizers run"
             (let ((deadline (+ (current-second) 30)))
               (let wait ()
                 (collect-garbage)
                 (or (>= (length finalized) 90)
                     (and (< (current-second) deadline) (wait))))))
(test "each once, with its object whole" #f
      (let repeated? ((rest finalized))
        (and (pair? rest)
             (or (not (integer? (car rest))) (memv (car rest) (cdr rest)) (repeated? (cdr rest))))))
(test "a live object is left alone" #f (memq (car kept) finalized))
(test-error "a fixnum has no end" "can become garbage" (add-finalizer! 1 note!))

(test-end)
