;;; The operations of the nREPL protocol.
(define-library (foster private nrepl operations)
  (export handle-request)
  (import (scheme base) (only (srfi 152) string-join string-split)
          (only (foster private primitives) %version %wake-hook?)
          (only (foster private break) break-owner)
          (foster private nrepl evaluation)
          (foster private nrepl inbox)
          (foster private nrepl request)
          (foster private nrepl sessions)
          (only (foster private repl commands) operand)
          (only (foster private repl print) say)
          (foster private repl session)
          (only (foster repl) make-repl-session))
  (begin
    ;;; Where evaluations run

    (define current-client (make-parameter #f))

    (define (place-of client)
      (or (client-place client) (if (%wake-hook?) 'host 'own)))

    (define (choose-place session forms)
      (let ((client (current-client)))
        (set-client-place! client (operand forms "host or own" (lambda (obj) (memq obj '(host own)))
                                           (client-place client)))
        (say (if (eq? (place-of client) 'host)
                 "This connection evaluates on the host's thread, when that polls."
                 "This connection evaluates on threads of its own."))))

    (define (new-repl)
      (make-session (append (session-commands (make-repl-session))
                            (list (make-command "on" "[host|own]" "choose the thread that evaluates"
                                                choose-place)))))

    ;; These run none of the user's code, and are needed most when the host has stopped polling.
    (define unpolled-commands
      '("backtrace" "failure" "failures" "fall-back" "frame" "held" "help" "hold" "on" "quit"
        "retry" "threads" "top"))

    (define (polled? client repl text)
      (and (eq? (place-of client) 'host)
           (not (member (command-named-in repl text) unpolled-commands))))

    ;;; Sessions

    (define (transient? session)
      (not (session-id session)))

    (define (clone client session request)
      (let ((repl (new-repl)))
        (repl-enter! repl (repl-library (session-repl session)))
        (reply-done! request `((new-session . ,(session-id (new-session! client repl)))))))

    (define (close client session request)
      (unless (transient? session) (close-session! client session))
      (reply-done! request '() 'session-closed))

    (define (list-sessions client session request)
      (reply-done! request `((sessions . ,(list->vector (session-ids client))))))

    ;;; Evaluating

    (define (start-evaluation client session request text evaluate)
      (let* ((repl (session-repl session))
             (evaluation
              (make-evaluation request repl
                               (lambda (receive)
                                 (parameterize ((current-client client) (break-owner client))
                                   (evaluate repl receive))))))
        (submit! client session evaluation
                 (lambda ()
                   (run-evaluation! evaluation (session-inbox session)
                                    (polled? client repl text))))))

    (define (name-field request key)
      (let ((text (text-field request key)))
        (and text (positive? (string-length text)) text)))

    (define (place-field request key)
      (max 1 (or (count-field request key) 1)))

    (define (evaluate client session request)
      (let ((code (needed-text request "code"))
            (library (name-field request "ns"))
            (file (name-field request "file"))
            (line (place-field request "line"))
            (column (place-field request "column")))
        (start-evaluation client session request code
                          (lambda (repl receive)
                            (repl-evaluate! repl code receive library file line column)))))

    ;; Only the last value is told.
    (define (load-file client session request)
      (let ((code (needed-text request "file"))
            (library (name-field request "ns"))
            (file (or (name-field request "file-path") (name-field request "file-name"))))
        (start-evaluation client session request code
                          (lambda (repl receive)
                            (let* ((last #f)
                                   (failure (repl-evaluate! repl code (lambda value (set! last value))
                                                            library file 1 1)))
                              (when (and last (not failure)) (apply receive last))
                              failure)))))

    ;; Without a session, it is the connection's evaluations that are meant.
    (define (oldest-meant client session test)
      (oldest-job client (and (not (transient? session)) session) test))

    (define (interrupt client session request)
      (define wanted (request-field request "interrupt-id"))
      (define (wanted? job)
        (or (not wanted) (equal? wanted (request-id (evaluation-request (job-evaluation job))))))
      (cond ((oldest-meant client session wanted?)
             => (lambda (job)
                  (stop-evaluation! (job-evaluation job))
                  (reply-done! request '() 'interrupted)))
            ((oldest-meant client session values)
             (reply-done! request '() 'error 'interrupt-id-mismatch))
            (else (reply-done! request '() 'session-idle))))

    (define (add-input client session request)
      (let ((job (oldest-meant client session values)))
        (inbox-add! (if job (job-inbox job) (session-inbox session))
                    (or (text-field request "stdin") ""))
        (reply-done! request '())))

    ;;; Questions

    ;; In the words that editors know.
    (define (type-of kind)
      (case kind ((procedure) 'function) ((syntax) 'macro) ((variable) 'var) (else 'special-form)))

    (define (complete client session request)
      (define (candidate entry)
        `((candidate . ,(car entry)) (type . ,(type-of (cdr entry)))))
      (let ((found (repl-completions (session-repl session) (needed-text request "prefix")
                                     (name-field request "ns"))))
        (reply-done! request `((completions . ,(list->vector (map candidate found)))))))

    (define (info-of facts)
      (define (fact key) (cdr (assq key facts)))
      (define arglists (and (pair? (fact 'arglists)) (fact 'arglists)))
      `((name . ,(fact 'name))
        (ns . ,(or (fact 'library) "user"))
        (type . ,(type-of (fact 'kind)))
        (doc . ,(fact 'documentation))
        (arglists . ,(and arglists (string-append "(" (string-join arglists " ") ")")))
        (arglists-str . ,(and arglists (string-join arglists "\n")))
        (file . ,(fact 'file))
        (line . ,(fact 'line))
        (column . ,(fact 'column))))

    (define (look-up client session request)
      (let ((facts (repl-lookup (session-repl session) (needed-text request "sym")
                                (name-field request "ns"))))
        (if facts
            (reply-done! request `((info . ,(info-of facts))))
            (reply-done! request '((info)) 'no-info))))

    (define (version)
      `((version-string . ,(%version))
        ,@(map (lambda (key part) (cons key (string->number part)))
               '(major minor incremental)
               (string-split (%version) "."))))

    (define (describe client session request)
      (define (entry operation)
        (cons (car operation)
              (if (request-field request "verbose?") `((doc . ,(list-ref operation 2))) '())))
      (reply-done! request `((ops . ,(map entry operations))
                             (versions (foster . ,(version)))
                             (aux (current-ns . ,(repl-library (session-repl session)))))))

    ;;; Dispatch

    (define operations
      `(("clone" ,clone "Makes a session, in the same library as the given one.")
        ("close" ,close "Ends a session, and interrupts what it evaluates.")
        ("completions" ,complete "Lists the names that begin with a prefix.")
        ("describe" ,describe "Lists the operations, and gives the version.")
        ("eval" ,evaluate "Evaluates forms, or one of the REPL's commands.")
        ("interrupt" ,interrupt "Stops an evaluation.")
        ("load-file" ,load-file "Evaluates the text of a file.")
        ("lookup" ,look-up "Gives a name's arguments, docstring and place.")
        ("ls-sessions" ,list-sessions "Lists the sessions.")
        ("stdin" ,add-input "Adds to a session's standard input; empty text is an end of file.")))

    (define (dispatch client request)
      (let ((operation (assoc (text-field request "op") operations))
            (id (text-field request "session")))
        (if operation
            ((cadr operation) client
                              (if id (find-session client id) (transient-session client (new-repl)))
                              request)
            (reply-done! request `((op . ,(text-field request "op"))) 'error 'unknown-op))))

    ;; It returns without waiting for an evaluation.
    (define (handle-request client request)
      (guard (problem (else (reply-problem! request problem)))
        (dispatch client request)))))
