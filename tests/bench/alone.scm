;;; alone.scm WORK ARGUMENT FOLDER
;;; Prints one measurement of a work that no peer has the like of.
(import (scheme base) (scheme eval) (scheme file) (scheme process-context) (scheme repl)
        (scheme time) (scheme write) (foster ffi) (foster gc) (foster image) (foster trace))

(define (seconds-for thunk)
  (let ((start (current-jiffy)))
    (thunk)
    (/ (inexact (- (current-jiffy) start)) (jiffies-per-second))))

(define (check right?)
  (unless right? (error "a work gave the wrong answer")))

(define (fail-below depth)
  (if (= depth 1) (error "failed" depth) (+ 1 (fail-below (- depth 1)))))

(define (raise-ns depth)
  (define count 200000)
  (* (/ 1e9 count)
     (seconds-for (lambda ()
                    (do ((i 0 (+ i 1))) ((= i count))
                      (check (error-object? (guard (raised (#t raised)) (fail-below depth)))))))))

(define (fib n)
  (if (< n 2) n (+ (fib (- n 1)) (fib (- n 2)))))

;; The two take turns, and the best of each counts.
(define (profiled-percent rate)
  (define (work) (seconds-for (lambda () (check (= (fib 31) 1346269)))))
  (let next ((left 15) (plain +inf.0) (profiled +inf.0))
    (if (= left 0)
        (* 100 (/ profiled plain))
        (let* ((without (work))
               (with (begin (start-profiler rate) (work))))
          (stop-profiler)
          (next (- left 1) (min plain without) (min profiled with))))))

(define-record-type entry (make-entry name figures thunk) entry? (name name) (figures figures) (thunk thunk))

(define (heap-in-use)
  (collect-garbage)
  (cdr (assq 'heap-in-use (collector-statistics))))

(define data '())

;; Records, strings, lists, vectors and closures, of 16 to 64 bytes each.
(define (fill-heap! megabytes)
  (do ((goal (+ (heap-in-use) (* megabytes 1000000)))) ((>= (heap-in-use) goal))
    (do ((i 0 (+ i 1))) ((= i (* megabytes 100)))
      (set! data (cons (make-entry (number->string i) (vector i (list 1.5 'a)) (lambda () i)) data)))))

(define (image-ms work megabytes path)
  (fill-heap! megabytes)
  (let* ((count (length data))
         (saving (seconds-for (lambda () (save-image path))))
         (loading (begin (set! data '()) (collect-garbage) (seconds-for (lambda () (load-image path))))))
    (delete-file path)
    (check (= (eval '(length data) (interaction-environment)) count))
    (* 1000 (if (eq? work 'save) saving loading))))

(define (processor-seconds)
  (/ ((c-function "long clock(void)")) 1e6))

;; The time that passes, and the processor's time in this process, which leaves out the preprocessor's.
(define (binding-ms form name wanted)
  (let* ((place (environment '(scheme base) '(foster ffi)))
         (start (processor-seconds))
         (whole (seconds-for (lambda () (eval form place))))
         (own (- (processor-seconds) start)))
    (check (= (eval name place) wanted))
    (string-append (number->string (* 1000 whole)) " " (number->string (* 1000 own)))))

(define (generated-header-ms count folder)
  (with-output-to-file (string-append folder "/generated.h")
    (lambda ()
      (do ((i 0 (+ i 1))) ((= i count))
        (for-each display (list "struct s" i " { int a; };\n"
                                "enum { E" i " };\n"
                                "#define M" i " (1 + E" i ")\n"
                                "int f" i "(struct s" i " *);\n")))))
  (binding-ms `(define-c (header "generated.h") (include-path ,folder)) 'M1 1))

(let ((work (string->symbol (list-ref (command-line) 1)))
      (argument (string->number (list-ref (command-line) 2)))
      (folder (list-ref (command-line) 3)))
  (display (case work
             ((raise) (raise-ns argument))
             ((profiled) (profiled-percent argument))
             ((sdl-header)
              (binding-ms '(define-c (header "SDL.h") (pkg-config "sdl2")) 'SDL_MAJOR_VERSION 2))
             ((header) (generated-header-ms argument folder))
             (else (image-ms work argument (string-append folder "/bench.image")))))
  (newline))
