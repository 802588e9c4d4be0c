;;; The state of a SRFI 64 test runner, which (srfi 64) and (foster test) share.
(define-library (foster private test-runner)
  (export new-runner runner? checked-runner reset-runner!
          runner-name set-runner-name! runner-results set-runner-results!
          runner-groups set-runner-groups! runner-skips set-runner-skips!
          runner-expected-failures set-runner-expected-failures!
          runner-selection set-runner-selection! runner-aux-value set-runner-aux-value!
          runner-finished? set-runner-finished! runner-automatic? set-runner-automatic!
          runner-tap-state set-runner-tap-state!
          make-group group-name group-planned group-members set-group-members! group-tests-before
          group-outer-skips group-outer-expected-failures group-stack
          hook set-hook! count-of total-count add-to-count! result-ref result-set! result-remove!)
  (import (scheme base)
          (only (foster private primitives) %wrong-type))
  (begin
    ;; Hooks, counts and results are association lists, which are replaced and never changed.
    (define-record-type test-runner
      (make-runner hooks)
      runner?
      (hooks runner-hooks set-runner-hooks!)
      (counts runner-counts set-runner-counts!)
      (results runner-results set-runner-results!)
      (name runner-name set-runner-name!)
      (groups runner-groups set-runner-groups!) ; the innermost first
      (skips runner-skips set-runner-skips!)
      (expected-failures runner-expected-failures set-runner-expected-failures!)
      (selection runner-selection set-runner-selection!) ; test-apply's specifier, or #f
      (aux-value runner-aux-value set-runner-aux-value!)
      (finished? runner-finished? set-runner-finished!) ; nothing has begun since on-final
      (automatic? runner-automatic? set-runner-automatic!) ; test-begin installed it
      ;; How many TAP lines await a plan; `program` if the program counts them; or #f.
      (tap-state runner-tap-state set-runner-tap-state!))

    (define-record-type group
      (make-group name planned members tests-before outer-skips outer-expected-failures)
      group?
      (name group-name)
      (planned group-planned) ; test-begin's count, or #f
      (members group-members set-group-members!) ; its tests and groups so far
      (tests-before group-tests-before)
      (outer-skips group-outer-skips)
      (outer-expected-failures group-outer-expected-failures))

    (define (new-runner hooks)
      (let ((runner (make-runner hooks)))
        (reset-runner! runner)
        runner))

    (define (reset-runner! runner)
      (set-runner-counts! runner '())
      (set-runner-results! runner '())
      (set-runner-name! runner "")
      (set-runner-groups! runner '())
      (set-runner-skips! runner '())
      (set-runner-expected-failures! runner '())
      (set-runner-selection! runner #f))

    (define (checked-runner who obj)
      (if (runner? obj) obj (%wrong-type who "a test runner" obj)))

    (define (group-stack runner)
      (map group-name (runner-groups runner)))

    (define (look-up key alist default)
      (let ((entry (assq key alist)))
        (if entry (cdr entry) default)))

    (define (without key alist)
      (cond ((not (assq key alist)) alist)
            ((eq? (caar alist) key) (cdr alist))
            (else (cons (car alist) (without key (cdr alist))))))

    (define (with key obj alist)
      (cons (cons key obj) (without key alist)))

    (define (hook runner event)
      (look-up event (runner-hooks runner) (lambda arguments #f)))

    (define (set-hook! runner event procedure)
      (set-runner-hooks! runner (with event procedure (runner-hooks runner))))

    (define (count-of runner kind)
      (look-up kind (runner-counts runner) 0))

    (define (total-count runner)
      (apply + (map cdr (runner-counts runner))))

    (define (add-to-count! runner kind)
      (set-runner-counts! runner (with kind (+ (count-of runner kind) 1) (runner-counts runner))))

    (define (result-ref runner property default)
      (look-up property (runner-results runner) default))

    (define (result-set! runner property obj)
      (set-runner-results! runner (with property obj (runner-results runner))))

    (define (result-remove! runner property)
      (set-runner-results! runner (without property (runner-results runner))))))
