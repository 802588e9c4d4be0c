;;; Messages over a socket. One thread receives. Any may send: a thread of the connection's own does
;;; the writing, so an interrupt never cuts a message short.
(define-library (foster private nrepl connection)
  (export close-connection! connection-open? field open-connection receive-message send-message!
          send-text! text-stream)
  (import (scheme base) (scheme time)
          (only (foster private primitives) %socket-close %socket-receive! %socket-send)
          (foster private nrepl bencode)
          (foster threads))
  (begin
    ;; How long the other side may take nothing of what is sent.
    (define stall-seconds 5)

    ;; Together they bound what waits to be written. A sender waits for room.
    (define outbox-length 256)
    (define longest-piece 8192)

    (define-record-type connection
      (make-connection read outbox)
      connection?
      (read reader-of)
      (outbox outbox-of))

    ;; Text for one key of otherwise equal messages. Pieces that wait together go as one.
    (define-record-type piece
      (make-piece stream text)
      piece?
      (stream piece-stream)
      (text piece-text))

    (define (text-stream key message)
      (cons key message))

    (define (field message key)
      (let ((entry (assoc key message)))
        (and entry (cdr entry))))

    ;;; The writer's thread

    ;; False if the other side is gone, or has stopped reading.
    (define (write-all socket bytes)
      (let next ((start 0) (since (current-seconds)))
        (or (= start (bytevector-length bytes))
            (let ((sent (%socket-send socket bytes start)))
              (cond ((eof-object? sent) #f)
                    (sent (next (+ start sent) (current-seconds)))
                    (else (and (< (- (current-seconds) since) stall-seconds)
                               (next start since))))))))

    (define (current-seconds)
      (/ (inexact (current-jiffy)) (jiffies-per-second)))

    (define (write-message socket message)
      (let ((bytes (open-output-bytevector)))
        (write-bencode message bytes)
        (write-all socket (get-output-bytevector bytes))))

    ;; Gives the message, and the item that was taken but is no part of it, or #f.
    (define (join-pieces first outbox)
      (let ((stream (piece-stream first)))
        (let gather ((texts (list (piece-text first))) (size 0))
          (let ((next (and (< size longest-piece) (channel-receive! outbox 0))))
            (if (and (piece? next) (eq? (piece-stream next) stream))
                (gather (cons (piece-text next) texts) (+ size (string-length (piece-text next))))
                (values (cons (cons (car stream) (apply string-append (reverse texts)))
                              (cdr stream))
                        next))))))

    (define (write-outbox socket outbox)
      (let next ((taken #f))
        (let ((item (or taken (channel-receive! outbox))))
          (unless (eof-object? item)
            (let-values (((message taken)
                          (if (piece? item) (join-pieces item outbox) (values item #f))))
              (when (write-message socket message)
                (next taken)))))))

    (define (start-writer socket outbox)
      (spawn-thread (lambda ()
                      (dynamic-wind values
                                    (lambda () (write-outbox socket outbox))
                                    (lambda () (channel-close! outbox) (%socket-close socket))))
                    "nrepl-write"))

    ;;; Its users

    ;; It takes the socket over.
    (define (open-connection socket)
      (define (fill! buffer)
        (or (%socket-receive! socket buffer) (fill! buffer)))
      (let ((outbox (make-channel outbox-length)))
        (start-writer socket outbox)
        (make-connection (bencode-reader fill!) outbox)))

    ;; Waits for a message or the eof object, and raises on anything else.
    (define (receive-message connection)
      ((reader-of connection)))

    (define (connection-open? connection)
      (not (channel-closed? (outbox-of connection))))

    ;; Once the connection is closed, what is sent is dropped.
    (define (send-message! connection message)
      (guard (problem ((and (error-object? problem)
                            (eq? (error-object-kind problem) 'closed-channel))))
        (channel-send! (outbox-of connection) message)))

    (define (send-text! connection stream text)
      (do ((start 0 (+ start longest-piece)))
          ((>= start (string-length text)))
        (send-message! connection
                       (make-piece stream (substring text start (min (+ start longest-piece)
                                                                     (string-length text)))))))

    ;; What has been sent still goes out.
    (define (close-connection! connection)
      (channel-close! (outbox-of connection)))))
