;;; What (foster threads) adds to SRFI 18: shared places, channels, and a view of each thread.
(import (scheme base) (scheme time) (srfi 1) (srfi 18) (srfi 69) (foster threads) (foster gc)
        (foster control) (scheme process-context) (support tap))

(define (in-parallel count procedure)
  (map thread-join! (list-tabulate count (lambda (i) (spawn-thread (lambda () (procedure i)))))))

(define (repeat count action)
  (do ((i 0 (+ i 1))) ((= i count)) (action i)))

(define (once-waiting thread)
  (do () ((eq? (thread-state thread) 'waiting) thread) (thread-sleep! 0.001)))

(test "four threads filling one table lose nothing" 20000
      (let ((table (make-hash-table)))
        (in-parallel 4 (lambda (me)
                         (repeat 5000 (lambda (i) (hash-table-set! table (cons me i) i)))
                         (collect-garbage)))
        (count (lambda (key) (eqv? (hash-table-ref table key) (cdr key))) (hash-table-keys table))))
(test "exit ends only its thread, through its winds" '(3 after)
      (let* ((log #f)
             (result (thread-join!
                      (spawn-thread
                       (lambda ()
                         (dynamic-wind list (lambda () (exit 3)) (lambda () (set! log 'after))))))))
        (list result log)))
(test-assert "work that shift suspended goes on in another thread"
             (let ((resumer (spawn-thread (let ((k (reset (shift k k) (current-thread))))
                                            (lambda () (k #f))))))
               (eq? resumer (thread-join! resumer))))
(test-assert "threads that have ended are not kept"
             (let ((ended (list-tabulate 40 (lambda (i)
                                              (let ((thread (spawn-thread list)))
                                                (thread-join! thread)
                                                (make-weak-reference thread))))))
               (collect-garbage)
               (< (count weak-reference-ref ended) 20)))

;;; Atomic boxes and thread-local values

(let ((box (make-atomic-box 'a)))
  (test '(#t #f) (list (atomic-box? box) (atomic-box? 'a)))
  (test "a swap gives what was there" 'a (atomic-box-swap! box 'b))
  (test "so does a comparison that fails" 'b (atomic-box-compare-and-swap! box 'a 'c))
  (test "and one that holds" 'b (atomic-box-compare-and-swap! box 'b 'd))
  (test 'd (atomic-box-ref box))
  (atomic-box-set! box 0)
  (in-parallel 4 (lambda (me)
                 (repeat 20000 (lambda (i) (atomic-box-update! box (lambda (n) (+ n 1)))))))
  (test "no update is lost" 80000 (atomic-box-ref box)))

(let ((local (make-thread-local 'unset)))
  (thread-local-set! local 'main)
  (test "each thread starts with the initial value, and has its own" '((unset 0) (unset 1))
        (in-parallel 2 (lambda (me)
                         (let ((before (thread-local-ref local)))
                           (thread-local-set! local me)
                           (collect-garbage)
                           (list before (thread-local-ref local))))))
  (test '(main #t #f) (list (thread-local-ref local) (thread-local? local) (thread-local? 1))))

;;; Channels

(test-error "a channel holds something" "capacity of at least 1" (make-channel 0))
(let ((channel (make-channel 2)))
  (test "a receive times out" #f (channel-receive! channel 0))
  (test "with its default" 'none (channel-receive! channel 0.01 'none))
  (channel-send! channel #f)
  (channel-send! channel 'second)
  (test "a send to a full channel times out" #f (channel-send! channel 'third 0.01))
  (test '(#t 2 #f) (list (channel? channel) (channel-length channel) (channel-closed? channel)))
  (let ((sender (once-waiting
                 (spawn-thread (lambda ()
                                 (guard (e (#t (error-object-kind e)))
                                   (channel-send! channel 1)))))))
    (channel-close! channel)
    (test "closing fails a sender that waits" 'closed-channel (thread-join! sender)))
  (test "#f is an item" #f (channel-receive! channel 0 'none))
  (test "a closed channel gives what it holds" 'second (channel-receive! channel))
  (test-assert "and then the eof object" (eof-object? (channel-receive! channel)))
  (test-error "it takes no more" "channel-send!: the channel is closed" (channel-send! channel 1)))

(test "each item reaches one receiver, in its sender's order" '(1500 #t)
      (let* ((channel (make-channel 4))
             (drain (lambda () (unfold eof-object? values (lambda (item) (channel-receive! channel))
                                       (channel-receive! channel))))
             (receivers (list-tabulate 3 (lambda (i) (spawn-thread drain)))))
        (define (ordered? items sender)
          (apply < -2 -1 (map cdr (filter (lambda (item) (= (car item) sender)) items))))
        (in-parallel 3 (lambda (me) (repeat 500 (lambda (i) (channel-send! channel (cons me i))))))
        (channel-close! channel)
        (let ((shares (map thread-join! receivers)))
          (list (length (delete-duplicates (concatenate shares)))
                (every (lambda (items) (every (lambda (me) (ordered? items me)) '(0 1 2)))
                       shares)))))

;;; with-mutex

(let ((mutex (make-mutex)))
  (test "it gives the thunk's values, with the mutex held" '(#t 2)
        (call-with-values
            (lambda () (with-mutex mutex (lambda () (values (thread? (mutex-state mutex)) 2))))
          list))
  (let ((resume (reset (with-mutex mutex (lambda () (shift k k))))))
    (thread-join! (spawn-thread (lambda () (resume 1))))
    (test "it unlocks when its work ends on another thread" 'not-abandoned (mutex-state mutex)))
  (test "a raise unlocks" 'not-abandoned
        (guard (e (#t (mutex-state mutex))) (with-mutex mutex (lambda () (raise 'oops)))))
  (test-assert "a guard that declines locks again"
               (with-exception-handler (lambda (e) (thread? (mutex-state mutex)))
                 (lambda ()
                   (guard (e (#f #f)) (with-mutex mutex (lambda () (raise-continuable 1)))))))
  (test-error "it does not nest" "already owns"
              (with-mutex mutex (lambda () (with-mutex mutex list))))
  (test 'not-abandoned (mutex-state mutex)))

;;; The view of each thread

(let* ((channel (make-channel 1))
       (thread (make-thread (lambda () (channel-receive! channel)) 'worker)))
  (test '(new #f #f)
        (list (thread-state thread) (thread-os-id thread) (thread-stack-bounds thread)))
  (once-waiting (thread-start! thread))
  (test-assert "a thread shows what it waits for" (eq? channel (thread-waiting-for thread)))
  (test-assert "both threads are listed, and no other"
               (lset= eq? (all-threads) (list (current-thread) thread)))
  (test "the first is adopted" '(#t #f) (map thread-adopted? (all-threads)))
  (test-assert "their ids differ" (not (apply = (map thread-os-id (all-threads)))))
  (test-assert "a stack has room"
               (let ((bounds (thread-stack-bounds thread)))
                 (or (not bounds) (> (- (cdr bounds) (car bounds)) 1000000))))
  (test 'running (thread-state (current-thread)))
  (channel-close! channel)
  (thread-join! thread)
  (test '(ended #f #f)
        (list (thread-state thread) (thread-waiting-for thread) (memq thread (all-threads)))))

(test "threads that read characters and strings from one port get each character once" 60000
      (let ((port (open-input-string (string-append (make-string 30000 #\a)
                                                    (make-string 30000 #\λ)))))
        (apply + (in-parallel 4 (lambda (me)
                                  (let loop ((total 0))
                                    (let ((got (if (= me 0) (read-string 3 port) (read-char port))))
                                      (cond ((eof-object? got) total)
                                            ((char? got) (loop (+ total 1)))
                                            (else (loop (+ total (string-length got))))))))))))
(test "threads that write short and long texts to one port lose nothing" 360000
      (let ((port (open-output-string)) (long (make-string 300 #\b)))
        (in-parallel 4 (lambda (me)
                         (if (= me 0)
                             (repeat 200 (lambda (i) (write-string long port)))
                             (repeat 100000 (lambda (i) (write-char #\a port))))))
        (string-length (get-output-string port))))

(test-end)
