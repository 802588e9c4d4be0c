;;; What audio.c runs: a small synthesiser on SDL's audio thread, and a main thread that sends it
;;; notes while it keeps the collector busy.
(import (scheme base) (scheme inexact) (foster ffi) (foster threads))

;;;; The synthesiser

(define sample-rate 48000)
(define pi (acos -1))

;; A voice is a note that is sounding. Its step is in radians a sample, and its age in samples.
(define-record-type voice (make-voice step age) voice? (step voice-step) (age voice-age))

(define attack-samples 240.0)
(define note-samples 24000.0)

;; The level rises quickly, and then fades to nothing.
(define (envelope age)
  (let ((remaining (- 1.0 (/ age note-samples))))
    (* (min 1.0 (/ age attack-samples)) remaining remaining)))

;; The sum of the voices, `offset` samples from now.
(define (mix voices offset)
  (if (null? voices)
      0.0
      (let ((age (+ (voice-age (car voices)) offset)))
        (+ (* 0.25 (envelope age) (sin (* age (voice-step (car voices)))))
           (mix (cdr voices) offset)))))

;; The voices as they will be `samples` from now, without those that will have ended.
(define (advance voices samples)
  (if (null? voices)
      '()
      (let ((age (+ (voice-age (car voices)) samples))
            (others (advance (cdr voices) samples)))
        (if (< age note-samples)
            (cons (make-voice (voice-step (car voices)) age) others)
            others))))

;; The main thread sends frequencies, in hertz. With a timeout of zero, neither thread waits.
(define notes (make-channel 4))

(define (add-new-notes voices)
  (let ((hertz (channel-receive! notes 0)))
    (if hertz
        (add-new-notes (cons (make-voice (/ (* 2 pi hertz) sample-rate) 0.0) voices))
        voices)))

(define sounding '())

;; The audio callback.
(define (fill-buffer! samples count)
  (let ((voices (add-new-notes sounding)))
    (do ((i 0 (+ i 1))) ((= i count))
      (c-set! samples i (mix voices i)))
    (set! sounding (advance voices count))))

;;;; The main thread

(define tune #(261.63 329.63 392.00 523.25 392.00 329.63))

(define (play-note! beat)
  (channel-send! notes (vector-ref tune (modulo beat (vector-length tune))) 0))

;; The live data is a vector of lists. A pair is 16 bytes on a 64-bit machine.
(define pairs-a-megabyte 62500)
(define live-data #())

(define (build-live-data! megabytes)
  (set! live-data (make-vector megabytes))
  (do ((i 0 (+ i 1))) ((= i megabytes))
    (churn! i)))

;; Replaces a megabyte of the live data, which makes as much garbage.
(define (churn! turn)
  (vector-set! live-data (modulo turn (vector-length live-data)) (make-list pairs-a-megabyte turn)))
