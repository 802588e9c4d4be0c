;;; SRFI 64: test suites. All state is in runners, and the current one is in a parameter.
(define-library (srfi 64)
  (reaches nothing)
  (export test-assert test-eq test-eqv test-equal test-approximate test-error test-read-eval-string
          test-begin test-end test-group test-group-with-cleanup test-apply test-with-runner
          test-match-name test-match-nth test-match-any test-match-all test-skip test-expect-fail
          test-runner? test-runner-current test-runner-get test-runner-factory test-runner-create
          test-runner-null test-runner-simple test-runner-reset
          test-runner-pass-count test-runner-fail-count test-runner-xpass-count
          test-runner-xfail-count test-runner-skip-count test-runner-test-name
          test-runner-group-path test-runner-group-stack
          test-runner-aux-value test-runner-aux-value!
          test-runner-on-test-begin test-runner-on-test-begin!
          test-runner-on-test-end test-runner-on-test-end!
          test-runner-on-group-begin test-runner-on-group-begin!
          test-runner-on-group-end test-runner-on-group-end!
          test-runner-on-bad-count test-runner-on-bad-count!
          test-runner-on-bad-end-name test-runner-on-bad-end-name!
          test-runner-on-final test-runner-on-final!
          test-on-test-begin-simple test-on-test-end-simple test-on-group-begin-simple
          test-on-group-end-simple test-on-bad-count-simple test-on-bad-end-name-simple
          test-on-final-simple
          test-result-kind test-passed? test-result-ref test-result-set! test-result-remove
          test-result-clear test-result-alist)
  (import (scheme base)
          (scheme case-lambda)
          (scheme read)
          (only (foster private eval) eval interaction-environment)
          (only (foster private primitives) %isolated %node-position %procedure-source %wrong-type)
          (foster private test-report)
          (foster private test-runner)
          (only (foster test) test-runner-tap))
  (include "64/simple.scm" "64/runners.scm" "64/specifiers.scm" "64/groups.scm" "64/cases.scm"))
