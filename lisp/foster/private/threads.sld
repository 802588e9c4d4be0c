;;; SRFI 18's Scheme half, and interrupts. A primitive that waits sleeps only once; the loops here
;;; call it again, and their polls are where a waiting thread is interrupted or terminated.
(define-library (foster private threads)
  (export abandoned-mutex-exception? condition-variable-name condition-variable-specific
          condition-variable-specific-set! current-exception-handler current-time deadline-after
          join-timeout-exception? make-thread mutex-lock! mutex-name mutex-specific
          mutex-specific-set! mutex-unlock! seconds->time terminated-thread-exception?
          thread-interrupt! thread-join! thread-name thread-sleep! thread-specific
          thread-specific-set! thread-terminate! time->seconds time? uncaught-exception-reason
          uncaught-exception? wait-until without-interrupts
          ;; For SRFIs 19 and 170.
          billion clock-of nanoseconds->time nanoseconds-of reading-of set-time! tai->utc utc->tai)
  (import (foster private primitives) (foster private control))
  (include "threads/times.scm")
  (begin
    ;;; Timeouts

    (define (seconds-until who time)
      (let ((type (type-of time)))
        (case type
          ((time-duration) (time->seconds time))
          ((time-process time-thread)
           (%wrong-type who "a timeout that is not a processor's time" time))
          (else (- (time->seconds time) (time->seconds (current-time type)))))))

    ;; Some thirty years, beyond which a timeout is none.
    (define longest-timeout 1000000000)

    ;; A deadline is in jiffies, so that setting the clock moves no wait; or #f for none.
    (define (deadline-after who timeout)
      (cond ((not timeout) #f)
            ((time? timeout) (deadline-after who (seconds-until who timeout)))
            ((not (seconds? timeout))
             (%wrong-type who "seconds, a time or #f as the timeout" timeout))
            ((<= timeout 0) (current-jiffy))
            ((> timeout longest-timeout) #f)
            (else (+ (current-jiffy) (exact (ceiling (* timeout (jiffies-per-second))))))))

    ;; The attempt's first true value, or #f once the deadline has passed.
    (define-syntax retry-until
      (syntax-rules ()
        ((_ deadline attempt)
         (let retry ()
           (or attempt
               (and (or (not deadline) (< (current-jiffy) deadline))
                    (retry)))))))

    (define-syntax wait-until
      (syntax-rules ()
        ((_ (deadline who timeout) attempt)
         (let ((deadline (and timeout (deadline-after who timeout))))
           (retry-until deadline attempt)))))

    ;;; Names, and the fields for the user

    (define-syntax define-fields
      (syntax-rules ()
        ((_ type? wanted name specific specific-set!)
         (begin
           (define (name obj)
             "The name that it was made with, or #f. An adopted thread has the system's."
             (if (type? obj) (%name obj) (%wrong-type 'name wanted obj)))
           (define (specific obj)
             "Its field for the program's own use, which is #f at first."
             (if (type? obj) (%specific obj) (%wrong-type 'specific wanted obj)))
           (define (specific-set! obj value)
             "Sets its field for the program's own use."
             (if (type? obj)
                 (%set-specific! obj value)
                 (%wrong-type 'specific-set! wanted obj)))))))

    (define-fields thread? "a thread" thread-name thread-specific thread-specific-set!)
    (define-fields mutex? "a mutex" mutex-name mutex-specific mutex-specific-set!)
    (define-fields condition-variable? "a condition variable"
      condition-variable-name condition-variable-specific condition-variable-specific-set!)

    ;;; Interrupts

    ;; #f, or while interrupts are put off, a pair whose cdr lists the threads that may have some
    ;; waiting. There can be several, since a fiber or a shift may take the work to another.
    (define deferral (make-parameter #f))

    (define (serve-interrupts)
      (let ((self (current-thread))
            (deferred (deferral)))
        (cond ((not (%interrupts? self)))
              (deferred
               (unless (memq self (cdr deferred)) (set-cdr! deferred (cons self (cdr deferred)))))
              (else
               (without-interrupts
                (lambda ()
                  (do ((thunk (%take-interrupt! self) (%take-interrupt! (current-thread))))
                      ((not thunk))
                    (thunk))))))))

    (define (hear-again threads)
      (do ((rest threads (cdr rest))) ((null? rest))
        (when (%interrupts? (car rest)) (%post-interrupt! (car rest) #f serve-interrupts))))

    (define (without-interrupts thunk)
      "Calls thunk, and puts off this thread's interrupts meanwhile. Deadlines and termination are \
       not put off."
      (unless (procedure? thunk) (%wrong-type 'without-interrupts "a procedure" thunk))
      (let ((deferred (list 'threads (current-thread))))
        (dynamic-wind values
                      (lambda () (parameterize ((deferral deferred)) (thunk)))
                      (lambda () (hear-again (cdr deferred))))))

    (define (thread-interrupt! thread thunk)
      "Has the thread call thunk between two of its steps, even while it waits, and then go on. \
       Returns at once: #t, or #f if the thread has ended."
      (unless (procedure? thunk) (%wrong-type 'thread-interrupt! "a procedure" thunk))
      (%post-interrupt! thread thunk serve-interrupts))

    ;;; Threads

    (define make-thread
      (case-lambda
        ((thunk)
         "A new thread that is to call thunk, with the parameters now in force. A name may follow."
         (make-thread thunk #f))
        ((thunk name)
         (unless (%accepts? thunk 0) (%wrong-type 'make-thread "a procedure of no arguments" thunk))
         (parameterize ((deferral #f))
           (%make-thread (lambda () (serve-interrupts) (thunk)) name)))))

    (define (thread-sleep! timeout)
      "Waits for that many seconds, or until that time."
      (unless timeout (%wrong-type 'thread-sleep! "seconds or a time" timeout))
      (wait-until (deadline 'thread-sleep! timeout) (%sleep deadline))
      (if #f #f))

    (define (thread-terminate! thread)
      "Ends a native thread, through its winds, and waits for that. An adopted thread lives on, \
       but its call from C ends."
      (%thread-terminate! thread)
      (unless (thread-adopted? thread)
        (do () ((%await-end thread #f)))))

    (define (outcome thread)
      (let ((exception (%end-exception thread)))
        (if exception (raise-continuable exception) (%thread-result thread))))

    (define thread-join!
      (case-lambda
        ((thread)
         "Waits for the thread to end, and returns its values. The options are [timeout default]: \
          at the timeout it returns the default, or raises if there is none."
         (thread-join! thread #f #f))
        ((thread timeout)
         (if (wait-until (deadline 'thread-join! timeout) (%await-end thread deadline))
             (outcome thread)
             (raise-continuable (%join-timeout thread))))
        ((thread timeout default)
         (if (wait-until (deadline 'thread-join! timeout) (%await-end thread deadline))
             (outcome thread)
             default))))

    ;;; Mutexes

    (define mutex-lock!
      (case-lambda
        ((mutex)
         "Locks the mutex and returns #t, or #f at the timeout. The options are [timeout owner]. \
          It raises, with the mutex locked, if that was abandoned."
         (mutex-lock! mutex #f (current-thread)))
        ((mutex timeout) (mutex-lock! mutex timeout (current-thread)))
        ((mutex timeout owner)
         (let ((locked (wait-until (deadline 'mutex-lock! timeout)
                         (%mutex-lock! mutex owner deadline))))
           (if (boolean? locked) locked (raise-continuable (%abandonment mutex)))))))

    (define mutex-unlock!
      (case-lambda
        ((mutex)
         "Unlocks the mutex. With [variable timeout], it then waits for a signal to the condition \
          variable, and returns #f if the timeout comes first. It does not lock the mutex again."
         (%mutex-unlock! mutex))
        ((mutex variable) (mutex-unlock! mutex variable #f))
        ((mutex variable timeout)
         (let ((deadline (deadline-after 'mutex-unlock! timeout))
               (mark (%signals variable)))
           (%mutex-unlock! mutex)
           (retry-until deadline (%await-signal variable mark deadline))))))

    ;;; Exceptions

    (define (unhandled obj)
      (%uncaught obj))

    (define (current-exception-handler)
      "The innermost handler. Where there is none, a procedure that ends the thread or the call."
      (let next ((handlers (%handlers)))
        (cond ((pair? handlers) (car handlers))
              ((null? handlers) unhandled)
              (else (next (%handlers-outside handlers))))))

    (define (error-of-kind? obj kind)
      (and (error-object? obj) (eq? (error-object-kind obj) kind)))

    (define (join-timeout-exception? obj)
      "Whether obj is what thread-join! raises at its timeout."
      (error-of-kind? obj 'join-timeout))

    (define (abandoned-mutex-exception? obj)
      "Whether obj is what mutex-lock! raises for a mutex whose owner has ended."
      (error-of-kind? obj 'abandoned-mutex))

    (define (terminated-thread-exception? obj)
      "Whether obj is what thread-join! raises for a thread that was terminated."
      (error-of-kind? obj 'terminated-thread))

    (define (uncaught-exception? obj)
      "Whether obj is what thread-join! raises for a thread that ended by an uncaught raise."
      (error-of-kind? obj 'uncaught-exception))

    (define (uncaught-exception-reason exception)
      "What the thread raised."
      (unless (uncaught-exception? exception)
        (%wrong-type 'uncaught-exception-reason "an uncaught exception" exception))
      (car (error-object-irritants exception)))))
