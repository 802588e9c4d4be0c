;;; Failed callbacks: the latest ones, and the hold, in which the next one waits where it failed
;;; until another thread gives a verdict. There is one hold at a time.
(define-library (foster private hold)
  (export abandon-hold! await-held-failure failure-age failure-arguments failure-callback
          failure-frames failure-message failure-number failure-raised failure-thread
          held-thread hold-next-failure! hold-owner recent-failures release-hold! return-from-hold!)
  (import (scheme base) (scheme time) (only (srfi 132) list-sort)
          (only (foster private primitives) %check-result %failed-callbacks %replace-holder!
                %shutting-down?)
          (foster private polling)
          (foster private repl frames)
          (foster threads))
  (begin
    ;;; A failure is a vector, which ffi/callback/break.c fills.

    (define (failure-number failure) (vector-ref failure 0))
    (define (failure-thread failure) (vector-ref failure 2))
    (define (failure-callback failure) (vector-ref failure 3))
    (define (failure-arguments failure) (vector-ref failure 4))
    (define (failure-raised failure) (vector-ref failure 5))
    (define (failure-message failure) (vector-ref failure 6))

    (define (failure-age failure)
      (quotient (- (current-jiffy) (vector-ref failure 1)) (jiffies-per-second)))

    (define (failure-frames failure)
      (frames-of-trace (vector-ref failure 7)))

    ;; Oldest first.
    (define (recent-failures)
      (list-sort (lambda (a b) (< (failure-number a) (failure-number b))) (%failed-callbacks)))

    ;;; The hold

    ;; In seconds: how often a held thread looks for a shutdown, and for evaluations that are its.
    (define glance 0.02)

    (define-record-type hold
      (make-hold owner seconds holder caught held verdict over thread)
      hold?
      (owner owner-of)
      (seconds seconds-of)
      (holder holder-of set-holder!)
      (caught caught-of)   ; a channel that is closed once `held` is set, or never will be
      (held held-of set-held!) ; a pair of the failure and its frames, or #f
      (verdict verdict-of) ; a box that is filled once, by whoever ends the hold
      (over over-of)       ; a channel that is closed after that
      (thread thread-of set-thread!))

    ;; Whose hold it would be: a client of the server's, or #f.
    (define hold-owner (make-parameter #f))

    (define latest (make-atomic-box #f))

    (define (lasts? hold)
      (and hold (not (atomic-box-ref (verdict-of hold)))))

    ;; A verdict is (retry), (return . value) or fall-back. False if the hold has ended already.
    (define (end! hold verdict)
      (and (not (atomic-box-compare-and-swap! (verdict-of hold) #f verdict))
           (begin (%replace-holder! (holder-of hold) #f)
                  (channel-close! (caught-of hold))
                  (channel-close! (over-of hold))
                  #t)))

    (define (await-verdict hold)
      (let ((deadline (+ (current-jiffy) (* (seconds-of hold) (jiffies-per-second)))))
        (do () ((or (channel-receive! (over-of hold) glance) (%shutting-down?)
                    (> (current-jiffy) deadline)))
          (poll-if-host-thread))))

    ;; Runs on the failing thread. Of several that fail at once, the first is held.
    (define (keep hold failure)
      (and (%replace-holder! (holder-of hold) #f)
           (begin
             (dynamic-wind values
                           (lambda ()
                             (guard (problem (else #f))
                               (set-thread! hold (current-thread))
                               (set-held! hold (cons failure (capture-frames)))
                               (channel-close! (caught-of hold))
                               (await-verdict hold)))
                           (lambda () (end! hold 'fall-back)))
             (atomic-box-ref (verdict-of hold)))))

    ;; It takes the place of one that has caught nothing yet.
    (define (hold-next-failure! seconds)
      (let ((earlier (atomic-box-ref latest))
            (hold (make-hold (hold-owner) seconds #f (make-channel 1) #f (make-atomic-box #f)
                             (make-channel 1) #f)))
        (set-holder! hold (lambda (failure) (keep hold failure)))
        (when (and (lasts? earlier) (held-of earlier))
          (error "a callback is being held already"))
        (when earlier (end! earlier 'fall-back))
        (unless (%replace-holder! #f (holder-of hold))
          (error "another session has just asked for a hold"))
        (atomic-box-set! latest hold)))

    (define (held-thread)
      (let ((hold (atomic-box-ref latest)))
        (and (lasts? hold) (thread-of hold))))

    (define (refuse-for-lack hold)
      (error (cond ((lasts? hold) "no callback has failed yet")
                   ((and hold (held-of hold)) "the callback is no longer held")
                   (else "no callback is being held; ,hold asks for that"))))

    (define (checked hold)
      (if (and (lasts? hold) (held-of hold)) hold (refuse-for-lack hold)))

    ;; Gives the failure and its frames.
    (define (await-held-failure)
      (let ((hold (atomic-box-ref latest)))
        (when hold (channel-receive! (caught-of hold)))
        (let ((held (held-of (checked hold))))
          (values (car held) (cdr held)))))

    (define (decide! hold verdict)
      (unless (end! hold verdict) (refuse-for-lack hold)))

    ;; The verdict is retry, or fall-back, which also withdraws a hold that has caught nothing.
    (define (release-hold! verdict)
      (let ((hold (atomic-box-ref latest)))
        (cond ((eq? verdict 'retry) (decide! (checked hold) '(retry)))
              (hold (decide! hold 'fall-back))
              (else (refuse-for-lack hold)))))

    ;; Calls the thunk for the value. The hold goes on if that does not fit the callback's type.
    (define (return-from-hold! thunk)
      (let* ((hold (checked (atomic-box-ref latest)))
             (result (thunk)))
        (guard (misfit ((error-object? misfit)
                        (apply error (error-object-message misfit) (error-object-irritants misfit))))
          (%check-result (failure-callback (car (held-of hold))) result))
        (decide! hold (cons 'return result))))

    (define (abandon-hold! owner)
      (let ((hold (atomic-box-ref latest)))
        (when (and hold (eq? (owner-of hold) owner))
          (end! hold 'fall-back))))))
