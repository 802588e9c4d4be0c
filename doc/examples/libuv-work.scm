;;; Counts primes on libuv's worker threads, and adds up the counts on the loop's thread.
(import (scheme base) (scheme write) (foster ffi))

(define-c (header "uv.h") (pkg-config "libuv") (event-loop uv_run))
(define-c (header "stdlib.h") (only malloc free))

;; Suspends its caller while `work` runs on a worker thread. The loop's thread resumes it, with the
;; result.
(define (on-worker work)
  (shift resume
    (define result #f)
    (define (run request) (set! result (work)))
    (define (after request status) (free request) (resume result))
    (uv_queue_work (uv_default_loop)
                   (malloc (c-sizeof "uv_work_t"))
                   (c-callback "uv_work_cb" run 'lifetime 'one-use)
                   (c-callback "uv_after_work_cb" after 'lifetime 'one-use))))

(define (prime? n)
  (let try ((d 2))
    (or (> (* d d) n) (and (positive? (remainder n d)) (try (+ d 1))))))

(define (count-primes from to)
  (do ((n (max from 2) (+ n 1)) (count 0 (if (prime? n) (+ count 1) count)))
      ((>= n to) count)))

(define total 0)

;; Five tasks run at once, and each reads from top to bottom.
(do ((from 0 (+ from 20000))) ((= from 100000))
  (reset
   (let* ((low (on-worker (lambda () (count-primes from (+ from 10000)))))
          (high (on-worker (lambda () (count-primes (+ from 10000) (+ from 20000))))))
     (set! total (+ total low high)))))

(uv_run (uv_default_loop) UV_RUN_DEFAULT)
(display total)
(display " primes below 100000\n")
