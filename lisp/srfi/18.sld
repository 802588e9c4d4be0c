;;; SRFI 18, multithreading support, on threads of the system's that run in parallel.
(define-library (srfi 18)
  (reaches nothing)
  (export abandoned-mutex-exception? condition-variable-broadcast! condition-variable-name
          condition-variable-signal! condition-variable-specific condition-variable-specific-set!
          condition-variable? current-exception-handler current-thread current-time
          join-timeout-exception? make-condition-variable make-mutex make-thread mutex-lock!
          mutex-name mutex-specific mutex-specific-set! mutex-state mutex-unlock! mutex? raise
          seconds->time terminated-thread-exception? thread-join! thread-name thread-sleep!
          thread-specific thread-specific-set! thread-start! thread-terminate! thread-yield!
          thread? time->seconds time? uncaught-exception-reason uncaught-exception?
          with-exception-handler)
  (import (foster private primitives) (foster private control) (foster private threads)))
