;;; After a reload, each of a library's variables is still one variable, whichever version's code
;;; or importer names it.
(import (scheme base) (scheme eval) (scheme repl)
        (srfi 1) (srfi 18) (foster gc) (foster threads) (support tap))

(define (run . forms)
  (fold (lambda (form result) (eval form (interaction-environment))) #f forms))

;; Defines the library, or reloads it. Its body may hand a value out by sending it to `outbox`.
(define (load-version number . forms)
  (run `(define-library (test stock)
          (export level get put! put-by-macro!)
          (import (scheme base) (foster threads) (test outbox))
          (begin (define level ,number)
                 (define (get) level)
                 (define (put! n) (set! level n))
                 (define-syntax put-by-macro! (syntax-rules () ((_ n) (set! level n))))
                 ,@forms))))

(run '(define-library (test outbox) (export outbox) (import (scheme base) (foster threads))
        (begin (define outbox (make-channel 1)))))
(define outbox (eval 'outbox (environment '(test outbox))))

;; What each side sees of the other's assignments.
(define (exchange)
  (run '(list (begin (set! level 'importer) (get))
              (begin (put! 'library) level)
              (begin (put-by-macro! 'macro) (get)))))

(load-version 0)
(run '(import (test stock)))

;;; Sharing

(define getters
  (map-in-order (lambda (number)
                  (load-version number)
                  (test "a reload gives importers the new value" number (run 'level))
                  (test "and both sides see each other's set!" '(importer library macro) (exchange))
                  (run 'get))
                '(1 2 3)))

(run '(put! 'latest))
(test "the procedures of every version share the variable" '(latest latest latest)
      (map (lambda (get) (get)) getters))

(load-version 4 '(define private 'kept))
(load-version 5 '(channel-send! outbox (lambda () private)))
(test "a variable that the new version only uses keeps its value" 'kept ((channel-receive! outbox)))

;;; What the new body made before the reload was committed

(load-version 6 '(channel-send! outbox (lambda (n) (let ((before level)) (set! level n) before))))
(define swap! (channel-receive! outbox))
(load-version 7)
(test "a closure that the body made follows a later reload" '(7 swapped)
      (let ((before (swap! 'swapped))) (list before (run 'level))))

;; The thread is inside its procedure, waiting, when the reload is committed.
(load-version 8
              '(define started (make-channel 1))
              '(define resume (make-channel 1))
              '(define (wait-and-get)
                 (channel-send! started level)
                 (channel-receive! resume)
                 (list level (get)))
              '(channel-send! outbox (cons resume (spawn-thread wait-and-get)))
              '(channel-receive! started))
(test "so does a thread that it started" '(changed changed)
      (let ((waiting (channel-receive! outbox)))
        (run '(set! level 'changed))
        (channel-send! (car waiting) #t)
        (thread-join! (cdr waiting))))

(run '(put! 'before))
(test-error "a body may fail" "car" (load-version 9 '(channel-send! outbox put!) '(car level)))
((channel-receive! outbox) 'stray)
(test "and then what it made has variables of its own" '(before before) (run '(list level (get))))

;;; Space

;; Only its version's environment reaches the marker, through a macro that no other version has.
(define (load-marked-version number)
  (let ((marker (vector number))
        (name (string->symbol (string-append "macro-" (number->string number)))))
    (load-version number `(define-syntax ,name (syntax-rules () ((_) ',marker))))
    (cons (make-weak-reference marker) (make-weak-reference (run 'get)))))

;; The collector is conservative, so a few dead objects may stay.
(let ((versions (map-in-order load-marked-version (iota 100))))
  (collect-garbage)
  (collect-garbage)
  (test-assert "the procedures of old versions are freed"
               (< (count weak-reference-ref (map cdr versions)) 20))
  (test-assert "and so are their environments, though an older procedure is kept"
               (< (count weak-reference-ref (map car versions)) 20)))
(run '(put! 'last))
(test "which still shares the variable" 'last ((car getters)))

(test-end)
