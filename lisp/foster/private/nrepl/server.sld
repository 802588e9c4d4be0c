;;; The nREPL server: accepts connections, and gives each a thread that reads its requests.
(define-library (foster private nrepl server)
  (export serve)
  (import (scheme base) (scheme time)
          (only (foster private primitives) %set-parameters! %shutting-down? %socket-accept
                %socket-close)
          (only (foster private break) abandon-break!)
          (only (foster private nrepl bencode) write-bencode)
          (foster private nrepl connection)
          (foster private nrepl operations)
          (foster private nrepl request)
          (foster private nrepl sessions)
          (foster threads))
  (begin
    (define most-connections 256)

    ;; In seconds: how long a client's evaluations may go on after its input has ended. It may have
    ;; vanished, or be waiting for the answers.
    (define grace 2)

    (define (complaint reason)
      `((err . ,(string-append "closing the connection: " reason "\n")) (status . #(error done))))

    (define (complain! connection reason)
      (send-message! connection (complaint reason)))

    ;; Another user's client is sent these bytes. It gets no thread, and nothing of its is read.
    (define (make-refusal)
      (let ((bytes (open-output-bytevector)))
        (write-bencode (complaint "the server admits only the user who started it") bytes)
        (get-output-bytevector bytes)))

    (define (await-answers client connection)
      (let ((deadline (+ (current-jiffy) (* grace (jiffies-per-second)))))
        (do () ((or (not (client-busy? client)) (not (connection-open? connection))
                    (%shutting-down?) (> (current-jiffy) deadline)))
          (thread-sleep! 0.01))))

    (define (answer-requests client connection)
      (guard (problem (else (complain! connection (reason-for problem))))
        (do ((message (receive-message connection) (receive-message connection)))
            ((eof-object? message) (await-answers client connection))
          (handle-request client (make-request connection message)))))

    (define (attend connection registry)
      (let ((client (make-client registry)))
        (dynamic-wind values
                      (lambda () (answer-requests client connection))
                      (lambda ()
                        (close-connection! connection)
                        (dismiss-client! client)
                        (abandon-break! client)))))

    (define (count! box by)
      (atomic-box-update! box (lambda (count) (+ count by))))

    (define (admit socket registry admitted)
      (let ((connection (open-connection socket)))
        (define (turn-away reason)
          (count! admitted -1)
          (complain! connection reason)
          (close-connection! connection))
        (if (> (count! admitted 1) most-connections)
            (turn-away (string-append "the server takes at most " (number->string most-connections)))
            (guard (problem (else (turn-away (reason-for problem))))
              (spawn-thread (lambda ()
                              (dynamic-wind values
                                            (lambda () (attend connection registry))
                                            (lambda () (count! admitted -1))))
                            "nrepl-read")))))

    ;; A want of descriptors, threads or memory costs only the client who meets it.
    (define (accept-clients listener)
      (let ((registry (make-registry))
            (admitted (make-atomic-box 0))
            (refusal (make-refusal)))
        (do ((socket #f (%socket-accept listener refusal))) ((eof-object? socket))
          (cond ((eq? socket #t) (thread-sleep! 0.1))
                (socket (guard (problem (else (%socket-close socket)))
                          (admit socket registry admitted)))))))

    ;; Takes over a listening socket. The caller's parameters are nothing to its clients.
    (define (serve listener)
      (guard (problem (else (%socket-close listener) (raise problem)))
        (spawn-thread (lambda ()
                        (%set-parameters! '())
                        (dynamic-wind values
                                      (lambda () (accept-clients listener))
                                      (lambda () (%socket-close listener))))
                      "nrepl-listen")))))
