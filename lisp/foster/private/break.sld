;;; A break stops the next callback that fails, where it failed, until another thread gives a
;;; verdict. There is one break at a time. The REPL's commands and messages call it a hold.
;;; ffi/callback/break.c calls the break handler.
(define-library (foster private break)
  (export abandon-break! await-break break-on-next-failure! break-owner resume-from-break!
          return-from-break! thread-in-break)
  (import (scheme base) (scheme time)
          (only (foster private failure-log) failure-callback)
          (only (foster private primitives) %check-result %replace-break-handler! %shutting-down?)
          (foster private polling)
          (foster private repl frames)
          (foster threads))
  (begin
    ;; How many seconds a stopped thread waits between checks for a shutdown, and for evaluations
    ;; that must run on it.
    (define poll-interval 0.02)

    (define-record-type break-record
      (make-break owner seconds handler caught stop verdict over thread)
      break?
      (owner owner-of)
      (seconds seconds-of) ; how long the thread waits for a verdict
      (handler handler-of set-handler!)
      (caught caught-of)   ; a channel that is closed once `stop` is set, or never will be
      (stop stop-of set-stop!) ; a pair of the failure and its frames; #f until a callback fails
      (verdict verdict-of) ; a box that is filled once, by whoever ends the break
      (over over-of)       ; a channel that is closed once there is a verdict
      (thread thread-of set-thread!))

    ;; The client of the server that a new break belongs to, or #f.
    (define break-owner (make-parameter #f))

    (define latest (make-atomic-box #f))

    (define (active? break)
      (and break (not (atomic-box-ref (verdict-of break)))))

    ;; A verdict is (retry), (return . value) or fall-back. Returns #f if the break had ended.
    (define (end! break verdict)
      (and (not (atomic-box-compare-and-swap! (verdict-of break) #f verdict))
           (begin (%replace-break-handler! (handler-of break) #f)
                  (channel-close! (caught-of break))
                  (channel-close! (over-of break))
                  #t)))

    (define (await-verdict break)
      (let ((deadline (+ (current-jiffy) (* (seconds-of break) (jiffies-per-second)))))
        (do () ((or (channel-receive! (over-of break) poll-interval) (%shutting-down?)
                    (> (current-jiffy) deadline)))
          (poll-if-host-thread))))

    ;; The break handler, which runs on the failing thread and returns the verdict. Of several
    ;; threads that fail at once, only the first stops.
    (define (handle-break break failure)
      (and (%replace-break-handler! (handler-of break) #f)
           (begin
             (dynamic-wind values
                           (lambda ()
                             (guard (problem (else #f))
                               (set-thread! break (current-thread))
                               (set-stop! break (cons failure (capture-frames)))
                               (channel-close! (caught-of break))
                               (await-verdict break)))
                           (lambda () (end! break 'fall-back)))
             (atomic-box-ref (verdict-of break)))))

    ;; The new break replaces one that has not yet stopped a callback.
    (define (break-on-next-failure! seconds)
      (let ((earlier (atomic-box-ref latest))
            (break (make-break (break-owner) seconds #f (make-channel 1) #f (make-atomic-box #f)
                               (make-channel 1) #f)))
        (set-handler! break (lambda (failure) (handle-break break failure)))
        (when (and (active? earlier) (stop-of earlier))
          (error "a callback is being held already"))
        (when earlier (end! earlier 'fall-back))
        (unless (%replace-break-handler! #f (handler-of break))
          (error "another session has just asked for a hold"))
        (atomic-box-set! latest break)))

    ;; The thread that is stopped, or #f.
    (define (thread-in-break)
      (let ((break (atomic-box-ref latest)))
        (and (active? break) (thread-of break))))

    (define (raise-not-stopped break)
      (error (cond ((active? break) "no callback has failed yet")
                   ((and break (stop-of break)) "the callback is no longer held")
                   (else "no callback is being held; ,hold asks for that"))))

    (define (require-stopped break)
      (if (and (active? break) (stop-of break)) break (raise-not-stopped break)))

    ;; Waits until a callback has stopped, and returns its failure and its frames.
    (define (await-break)
      (let ((break (atomic-box-ref latest)))
        (when break (channel-receive! (caught-of break)))
        (let ((stop (stop-of (require-stopped break))))
          (values (car stop) (cdr stop)))))

    (define (decide! break verdict)
      (unless (end! break verdict) (raise-not-stopped break)))

    ;; The verdict is retry or fall-back. The second also cancels a break that has stopped nothing.
    (define (resume-from-break! verdict)
      (let ((break (atomic-box-ref latest)))
        (cond ((eq? verdict 'retry) (decide! (require-stopped break) '(retry)))
              (break (decide! break 'fall-back))
              (else (raise-not-stopped break)))))

    ;; Has the callback return the thunk's value. If that does not fit the callback's type, this
    ;; raises, and the break goes on.
    (define (return-from-break! thunk)
      (let* ((break (require-stopped (atomic-box-ref latest)))
             (result (thunk)))
        (guard (problem ((error-object? problem)
                         (apply error (error-object-message problem)
                                (error-object-irritants problem))))
          (%check-result (failure-callback (car (stop-of break))) result))
        (decide! break (cons 'return result))))

    ;; Ends the break, if it belongs to that client.
    (define (abandon-break! owner)
      (let ((break (atomic-box-ref latest)))
        (when (and break (eq? (owner-of break) owner))
          (end! break 'fall-back))))))
