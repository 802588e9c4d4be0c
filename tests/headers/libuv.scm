;;; libuv, bound from its header.
;; pkg-config: libuv
(import (scheme base) (foster ffi) (support tap))

;; libuv is built with this macro, which widens off_t on 32-bit Linux, but its package does not say so.
(define-c (header "uv.h") (pkg-config "libuv") (define _FILE_OFFSET_BITS 64) (event-loop uv_run))

(define loop (c-new "uv_loop_t"))
(define events '())
(define (note! event) (set! events (cons event events)))
(define (once type procedure) (c-callback type procedure 'lifetime 'one-use))

(define timer (c-new "uv_timer_t"))
(define work (c-new "uv_work_t"))

(define (after-work request status)
  (note! (list 'worked status (c-handle-release! (c-ref request 'data))))
  (uv_close (c-cast "uv_handle_t *" timer) (once "uv_close_cb" (lambda (handle) (note! 'closed)))))

(define (on-timer handle)
  (note! (list 'timer (= UV_TIMER (c-ref handle 'type))))
  (uv_queue_work loop work
                 (once "uv_work_cb" (lambda (request) (c-set! request 'data (c-handle (* 6 7)))))
                 (once "uv_after_work_cb" after-work)))

(test "its structs have the library's sizes"
      (list (uv_loop_size) (uv_handle_size UV_TCP) (uv_req_size UV_FS))
      (map c-sizeof '("uv_loop_t" "uv_tcp_t" "uv_fs_t")))
(uv_loop_init loop)
(uv_timer_init loop timer)
(uv_timer_start timer (once "uv_timer_cb" on-timer) 1 0)
(test "a timer starts work on the pool" '(0 ((timer #t) (worked 0 42) closed))
      (let ((status (uv_run loop UV_RUN_DEFAULT)))
        (list status (reverse events))))
(test "a file's error has its name" (list UV_ENOENT "ENOENT")
      (let* ((request (c-new "uv_fs_t"))
             (status (uv_fs_stat loop request "/no/such/file" #f)))
        (uv_fs_req_cleanup request)
        (list status (uv_err_name status))))
(test "a struct comes back by value" 3 (c-ref (uv_buf_init (bytevector 1 2 3) 3) 'len))
(test "the loop closes" 0 (uv_loop_close loop))
(test-end)
