;;; A REPL session in another process, through its nREPL server: what foster --connect is made of.
(define-library (foster remote)
  (reaches everything)
  (export open-remote remote-close! remote-completions remote-interrupt! remote-prompt remote-run!)
  (import (scheme base)
          (only (scheme process-context) exit)
          (only (foster private primitives) %fresh-line %socket-connect %wrong-type)
          (foster private nrepl connection)
          (only (foster private repl print) say)
          (foster threads))
  (begin
    (define-record-type remote
      (make-remote connection replies session serial awaited prompt interrupted)
      remote?
      (connection connection-of)
      (replies replies-of) ; a channel of those to the awaited request
      (session session-of set-session!)
      (serial serial-of set-serial!) ; of its latest request, but for interrupts
      (awaited awaited set-awaited!) ; that, until its last reply has come; or #f
      (prompt prompt-of set-prompt!)
      (interrupted interrupted? set-interrupted!))

    (define (check who obj)
      (unless (remote? obj) (%wrong-type who "a remote session" obj)))

    (define (send! self entries)
      (send-message! (connection-of self) `((session . ,(session-of self)) ,@entries)))

    (define (has-status? message status)
      (member status (vector->list (or (field message "status") #()))))

    (define (print-output message)
      (when (field message "out")
        (write-string (field message "out"))
        (flush-output-port))
      (when (field message "err")
        (when (field message "status") (%fresh-line (current-output-port)))
        (flush-output-port)
        (write-string (field message "err") (current-error-port))))

    ;; A thread that an evaluation started may write at any time, and the host drops a client that
    ;; does not read. So this runs on a thread of its own.
    (define (receive-all self)
      (do ((message (receive-message (connection-of self)) (receive-message (connection-of self))))
          ((eof-object? message))
        (cond ((and (awaited self) (eqv? (field message "id") (awaited self)))
               (when (has-status? message "done") (set-awaited! self #f))
               (channel-send! (replies-of self) message))
              (else (print-output message)))))

    (define (start-receiver self)
      (spawn-thread (lambda ()
                      (guard (problem ((error-object? problem) (channel-send! (replies-of self) problem)))
                        (receive-all self))
                      (channel-close! (replies-of self)))
                    "remote-read"))

    ;; Sends a request, and gives its last reply. `hear` is given each of them.
    (define (exchange self entries hear)
      (set-serial! self (+ (serial-of self) 1))
      (set-awaited! self (serial-of self))
      (send! self `((id . ,(serial-of self)) ,@entries))
      (let next ()
        (let ((message (channel-receive! (replies-of self))))
          (when (eof-object? message) (error "the host has closed the connection"))
          (when (error-object? message) (raise message))
          (hear message)
          (if (and (eqv? (field message "id") (serial-of self)) (has-status? message "done"))
              message
              (next)))))

    (define (open-remote address)
      "Connects to the server at a socket's path or a port, and gives a session there. One thread \
       uses it at a time."
      (let ((self (make-remote (open-connection (%socket-connect address)) (make-channel 16) #f 0 #f
                               "foster> " #f)))
        (start-receiver self)
        (set-session! self (field (exchange self '((op . clone)) print-output) "new-session"))
        self))

    (define (remote-close! remote)
      "Ends the session, unless the host has gone, and the connection."
      (check 'remote-close! remote)
      (guard (problem ((error-object? problem)))
        (exchange remote '((op . close)) print-output))
      (close-connection! (connection-of remote)))

    (define (remote-prompt remote)
      "The prompt, which shows the session's library and frame."
      (check 'remote-prompt remote)
      (prompt-of remote))

    (define (remote-completions remote prefix)
      "A sorted list of (name . type), both strings, for the names that begin with a prefix."
      (check 'remote-completions remote)
      (let ((reply (exchange remote `((op . completions) (prefix . ,prefix)) print-output)))
        (map (lambda (each) (cons (field each "candidate") (field each "type")))
             (vector->list (or (field reply "completions") #())))))

    (define (remote-interrupt! remote)
      "Interrupts the session's evaluation, from any thread."
      (check 'remote-interrupt! remote)
      (set-interrupted! remote #t)
      (send! remote '((op . interrupt))))

    (define (pass-on-line self)
      (do () ((or (interrupted? self) (char-ready?)))
        (thread-sleep! 0.02))
      (unless (interrupted? self)
        (let ((line (read-line)))
          (send! self `((op . stdin) (stdin . ,(if (eof-object? line) "" (string-append line "\n"))))))))

    (define (follow self message)
      (print-output message)
      (when (field message "value")
        (%fresh-line (current-output-port))
        (say (or (field message "name") "") " = " (field message "value")))
      (when (has-status? message "need-input")
        (pass-on-line self)))

    (define (complain text)
      (%fresh-line (current-output-port))
      (flush-output-port)
      (write-string (string-append text "\n") (current-error-port)))

    (define (remote-run! remote text line)
      "As repl-run! of (foster repl). If the host has gone, it says so and exits with 1."
      (check 'remote-run! remote)
      (set-interrupted! remote #f)
      (let ((reply (guard (problem ((error-object? problem)
                                    (complain (error-object-message problem))
                                    (exit 1)))
                     (exchange remote `((op . eval) (code . ,text) (file . "<stdin>") (line . ,line))
                               (lambda (message) (follow remote message))))))
        (set-prompt! remote (or (field reply "prompt") (prompt-of remote)))
        (cond ((field reply "exit-code") => exit)
              ((has-status? reply "interrupted") (complain "interrupted") #f)
              (else (not (or (has-status? reply "eval-error") (has-status? reply "error")))))))))
