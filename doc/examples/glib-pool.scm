;;; Runs Scheme jobs on GLib's thread pool. Each job travels through C as a handle.
(import (scheme base) (scheme write) (foster ffi))

(define-c (header "glib.h") (pkg-config "glib-2.0"))

(define run-job (c-callback "GFunc" (lambda (job unused) ((c-handle-release! job)))))
(define pool (g_thread_pool_new run-job #f 4 FALSE #f))

(define (fibonacci n)
  (if (< n 2) n (+ (fibonacci (- n 1)) (fibonacci (- n 2)))))

(define results (make-vector 8 #f))

(do ((i 0 (+ i 1))) ((= i (vector-length results)))
  (g_thread_pool_push pool (c-handle (lambda () (vector-set! results i (fibonacci (+ i 18))))) #f))

(g_thread_pool_free pool FALSE TRUE) ; waits for the jobs
(c-callback-release! run-job)
(write results)
(newline)
