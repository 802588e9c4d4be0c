;;; All of SRFI 18, and what Foster adds to it.
(define-library (foster threads)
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
  (export all-threads atomic-box-compare-and-swap! atomic-box-ref atomic-box-set! atomic-box-swap!
          atomic-box-update! atomic-box? channel-close! channel-closed? channel-length
          channel-receive! channel-send! channel? error-object-kind make-atomic-box make-channel
          make-thread-local spawn-thread thread-adopted? thread-interrupt! thread-local-ref
          thread-local-set! thread-local? thread-os-id thread-stack-bounds thread-state
          thread-waiting-for with-deadline with-mutex without-interrupts)
  (import (foster private primitives)
          (foster private control)
          (foster private threads)
          (only (foster private weak) make-weak-hash-table)
          (only (srfi 69) hash-table-ref/default hash-table-set!))
  (begin
    (define spawn-thread
      (case-lambda
        ((thunk)
         "Makes a thread that calls thunk, starts it, and returns it. A name may follow."
         (spawn-thread thunk #f))
        ((thunk name)
         (unless (%accepts? thunk 0)
           (%wrong-type 'spawn-thread "a procedure of no arguments" thunk))
         (thread-start! (make-thread thunk name)))))

    (define (with-deadline timeout thunk)
      "Calls thunk. If the timeout comes first, the call ends through its winds, past every \
       handler within it, and an error of the kind timed-out is raised here."
      (unless (procedure? thunk) (%wrong-type 'with-deadline "a procedure" thunk))
      (%call-before (deadline-after 'with-deadline timeout) thunk))

    ;; An abort may come between any two calls, even as dynamic-wind is about to call its thunks. So
    ;; the mutex is also taken and released within the wind, and a release too many does nothing.
    (define (with-mutex mutex thunk)
      "Calls thunk with the mutex locked, and unlocks it however the call ends."
      (unless (mutex? mutex) (%wrong-type 'with-mutex "a mutex" mutex))
      (unless (procedure? thunk) (%wrong-type 'with-mutex "a procedure" thunk))
      (when (eq? (mutex-state mutex) (current-thread))
        (error 'with-mutex "this thread would wait for ever, since it already owns" mutex))
      (let ((entered #f) (owner #f))
        (define (lock!)
          (set! owner (current-thread))
          (mutex-lock! mutex))
        (define (release!) ; after a shift, perhaps on another thread
          (when owner (%mutex-release! mutex owner))
          (set! owner #f))
        (dynamic-wind (lambda () (when entered (lock!)))
                      (lambda ()
                        (set! entered #t)
                        (lock!)
                        (let ((result (thunk)))
                          (release!)
                          result))
                      release!)))

    (define (atomic-box-update! box procedure)
      "Stores what procedure makes of the contents, and returns that. It calls procedure again if \
       another thread has changed the box meanwhile."
      (unless (atomic-box? box) (%wrong-type 'atomic-box-update! "an atomic box" box))
      (let retry ((old (atomic-box-ref box)))
        (let* ((new (procedure old))
               (found (atomic-box-compare-and-swap! box old new)))
          (if (eq? found old) new (retry found)))))

    ;;; Channels

    (define channel-send!
      (case-lambda
        ((channel obj)
         "Adds obj once the channel has room, and returns #t; or #f at the timeout, which may \
          follow. It raises if the channel is closed."
         (channel-send! channel obj #f))
        ((channel obj timeout)
         (let ((item (list obj)))
           (wait-until (deadline 'channel-send! timeout) (%channel-send! channel item deadline))))))

    (define channel-receive!
      (case-lambda
        ((channel)
         "Takes the oldest item, or gives the eof object once the channel is closed and empty. The \
          options are [timeout default]: at the timeout it returns the default, or #f."
         (channel-receive! channel #f #f))
        ((channel timeout) (channel-receive! channel timeout #f))
        ((channel timeout default)
         (let ((taken (wait-until (deadline 'channel-receive! timeout)
                        (%channel-receive! channel deadline))))
           (if (pair? taken) (car taken) (or taken default))))))

    ;;; Thread-local values

    (define-record-type thread-local
      (new-thread-local initial)
      local?
      (initial initial-value))

    (define (make-thread-local initial)
      "A new place in which each thread has a value of its own: initial, until it sets one."
      (new-thread-local initial))

    (define (thread-local? obj)
      "Whether obj was made by make-thread-local."
      (local? obj))

    (define (thread-local-ref local)
      "This thread's value."
      (unless (local? local) (%wrong-type 'thread-local-ref "a thread-local" local))
      (let ((table (%thread-locals)))
        (if table
            (hash-table-ref/default table local (initial-value local))
            (initial-value local))))

    (define (thread-local-set! local obj)
      "Sets this thread's value."
      (unless (local? local) (%wrong-type 'thread-local-set! "a thread-local" local))
      (hash-table-set! (or (%thread-locals) (%thread-locals (make-weak-hash-table eq?)))
                       local obj))))
