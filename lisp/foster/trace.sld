;;; Where threads are, and where their time goes: backtraces, dumps and the profiler.
(define-library (foster trace)
  (reaches threads)
  (export condition-trace current-trace print-trace trace-faults
          frame? frame-kind frame-name frame-file frame-line frame-column frame-offset
          frame-count frame-period frame->string)
  (export dump-threads dump-threads-on-signal thread-reports
          thread-report? thread-report-thread thread-report-name thread-report-os-id
          thread-report-adopted? thread-report-state thread-report-stack-bounds
          thread-report-c-stack-used thread-report-scheme-stack-used thread-report-awaited
          thread-report-holder thread-report-deadlocked? thread-report-trace)
  (export start-profiler stop-profiler call-with-profiler print-profile print-folded-stacks
          profile? profile-rate profile-stacks)
  (import (foster private primitives)
          (only (foster private control) dynamic-wind)
          (only (foster private lists) for-each map)
          (only (foster private ports) current-output-port))
  (begin
    ;; A record that wraps a primitive's data, with a procedure for each part of that.
    (define-syntax define-view
      (syntax-rules ()
        ((_ (type wrap is? unwrap wanted question) (name index documentation) ...)
         (begin
           (define-record-type type (wrap data) wrapped? (data data-of))
           (define (is? obj)
             question
             (wrapped? obj))
           (define (unwrap who obj)
             (if (wrapped? obj) (data-of obj) (%wrong-type who wanted obj)))
           (define (name obj) documentation (vector-ref (unwrap 'name obj) index))
           ...))))

    (define-syntax define-printer
      (syntax-rules ()
        ((_ (name argument ... port) documentation body)
         (define name
           (case-lambda
             ((argument ...) documentation (name argument ... (current-output-port)))
             ((argument ... port) body))))))

    ;;; Traces

    (define-view (frame wrap-frame frame? frame-parts "a frame" "Whether obj is a frame.")
      (frame-kind 0 "One of the symbols scheme, inlined, built-in, c, repeat and omitted.")
      (frame->string 1 "The frame as one line, such as inner at oops.scm:3:8.")
      (frame-name 2 "Its procedure's or C function's name, as a symbol; or #f.")
      (frame-file 3 "The name of its source, or the path of a C function's module; or #f.")
      (frame-line 4 "Its line in that source, from 1; or #f.")
      (frame-column 5 "Its column, from 1; or #f.")
      (frame-offset 6 "A C frame's offset in its module; or #f.")
      (frame-count 7 "How many more times a repeat came, or how many frames were omitted; or #f.")
      (frame-period 8 "How many of the frames before a repeat it stands for; or #f."))

    (define (current-trace)
      "A list of this thread's frames: the procedure that called this, and then its callers."
      (let ((frames (map wrap-frame (%current-frames))))
        (if (and (pair? frames) (eq? (frame-name (car frames)) 'current-trace))
            (cdr frames)
            frames)))

    (define (condition-trace obj)
      "A list of the frames where obj was first raised. It is empty unless obj is an error object."
      (map wrap-frame (%condition-frames obj)))

    (define-printer (print-trace trace port)
      "Prints a list of frames, or an error object's, a frame a line. A port may follow."
      (for-each (lambda (frame)
                  (write-string (string-append "  " (vector-ref (frame-parts 'print-trace frame) 1)
                                               "\n")
                                port))
                (cond ((error-object? trace) (condition-trace trace))
                      ((list? trace) trace)
                      (else (%wrong-type 'print-trace "a list of frames or an error object"
                                         trace)))))

    ;;; Threads

    (define-view (thread-report wrap-report thread-report? report-parts "a thread's report"
                                "Whether obj is a report on a thread.")
      (thread-report-thread 0 "The thread that it is about.")
      (thread-report-name 1 "That thread's name in the operating system.")
      (thread-report-os-id 2 "Its number in the operating system.")
      (thread-report-adopted? 3 "Whether C code made the thread.")
      (thread-report-state 4 "One of the symbols running, waiting, in-c and idle.")
      (thread-report-stack-bounds 5 "The addresses (low . high) of its C stack, or #f.")
      (thread-report-c-stack-used 6 "The bytes of that in use, at the least.")
      (thread-report-scheme-stack-used 7 "The bytes that its Scheme frames take.")
      (thread-report-awaited 8 "The mutex, condition variable, channel or thread it awaits, or #f.")
      (thread-report-holder 9 "The thread that owns that mutex or is being joined, or #f.")
      (thread-report-deadlocked? 10 "Whether that thread waits for this one, directly or not."))

    (define (thread-report-trace report)
      "A list of that thread's frames."
      (map wrap-frame (vector-ref (report-parts 'thread-report-trace report) 11)))

    (define (thread-reports)
      "A list with a report on each thread that has run Scheme, all from one instant."
      (map wrap-report (%thread-reports)))

    (define-printer (dump-threads port)
      "Prints each thread's state, what it waits for, and its trace. A port may follow."
      (write-string (%thread-dump) port))

    ;;; The profiler

    (define-view (profile wrap-profile profile? profile-data "a profile" "Whether obj is a profile."))

    (define (stop-profiler)
      "Stops the profiler, and returns its profile."
      (wrap-profile (%stop-profiler)))

    (define (call-with-profiler thunk)
      "Calls thunk while the profiler runs, and returns the profile."
      (unless (procedure? thunk) (%wrong-type 'call-with-profiler "a procedure" thunk))
      (let ((profile #f))
        (dynamic-wind start-profiler thunk (lambda () (set! profile (stop-profiler))))
        profile))

    (define (profile-rate profile)
      "How many samples stand for one second of one thread."
      (car (profile-data 'profile-rate profile)))

    (define (profile-stacks profile)
      "A list of (samples procedure ...) for each stack, with procedures as text, innermost first."
      (map (lambda (entry) (cons (car entry) (map symbol->string (cdr entry))))
           (cdr (profile-data 'profile-stacks profile))))

    (define-printer (print-profile profile port)
      "Prints a table of procedures, the busiest first. A port may follow."
      (write-string (%profile-table (profile-data 'print-profile profile)) port))

    (define-printer (print-folded-stacks profile port)
      "Prints a line for each stack, as flame-graph tools read them. A port may follow."
      (write-string (%folded-stacks (profile-data 'print-folded-stacks profile)) port))))
