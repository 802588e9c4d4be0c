;; Chez Scheme, for the benchmarks: a __collect_safe foreign-callable, which activates its thread
;; for each call, or a plain one on a thread that Sactivate_thread has attached.
;; chezscheme --script chez-peer.ss MEASURE-LIBRARY WORK SIZE
(define work (cadr (command-line-arguments)))
(load-shared-object (car (command-line-arguments)))
(load-shared-object #f)

(define c-labs (foreign-procedure "labs" (long) long))
(define (collect) (#%collect (collect-maximum-generation)))

(define function
  (eval (read (open-input-string ((foreign-procedure "work_source" (string) string) work)))))

;; A thread that is activated for one short call allocates, but never gets as far as seeing that a
;; collection is due. Unless it is asked for one, the heap grows without end.
(define collecting
  (let ((calls 0) (function function))
    (lambda (x)
      (set! calls (fx+ calls 1))
      (when (fx> calls 500)
        (set! calls 0)
        (collect-rendezvous))
      (function x))))

(define callable
  (cond ((string=? work "attached") (foreign-callable function (long) long))
        ;; The thread that churns stays known to Chez, so it sees when a collection is due.
        ((string=? work "churn") (foreign-callable __collect_safe function (long) long))
        (else (foreign-callable __collect_safe collecting (long) long))))
(lock-object callable)

(exit ((foreign-procedure __collect_safe "measure" (uptr uptr uptr uptr uptr) int)
       ((foreign-procedure "strdup" (string) uptr) work)
       ((foreign-procedure "strdup" (string) uptr) (caddr (command-line-arguments)))
       (foreign-callable-entry-point callable)
       (foreign-entry "Sactivate_thread")
       (foreign-entry "Sdestroy_thread")))
