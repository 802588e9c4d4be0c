;;; The collector, as a program sees it.
(define-library (foster gc)
  (reaches collector)
  (export add-finalizer! collect-garbage collector-statistics collector-waits without-collection
          make-weak-hash-table make-weak-reference weak-reference-ref weak-reference?)
  (import (foster private primitives)
          (only (foster private control) dynamic-wind)
          (foster private weak))
  (begin
    (define (without-collection thunk)
      "Calls the thunk while no collection can start on any thread. The heap grows instead."
      (dynamic-wind %inhibit-collection thunk %uninhibit-collection))))
