;;; zlib, bound from its header.
;; pkg-config: zlib
(import (scheme base) (foster ffi) (support tap))

(define-c (header "zlib.h") (library "z"))

(define text (string->utf8 (apply string-append (make-list 1000 "to be or not "))))
(define size (bytevector-length text))

(test "the header is the library's" ZLIB_VERSION (zlibVersion))
(test "a checksum" #xcbf43926 (crc32 0 "123456789" 9))

(define packed (c-new "Bytef[]" (compressBound size)))
(define packed-size (c-new "uLongf" (c-length packed)))
(test "text is compressed" (list Z_OK #t)
      (let ((status (compress2 packed packed-size text size Z_BEST_COMPRESSION)))
        (list status (< (c-ref packed-size) 200))))

(test "and inflated through a z_stream" (list Z_OK Z_STREAM_END Z_OK text)
      (let* ((out (make-bytevector size))
             (stream (c-new "z_stream" (list 'next_in packed 'avail_in (c-ref packed-size)
                                             'next_out out 'avail_out size)))
             (started (inflateInit_ stream ZLIB_VERSION (c-sizeof "z_stream")))
             (inflated (inflate stream Z_FINISH)))
        (list started inflated (inflateEnd stream) out)))
(test-error "inflateInit is a macro" "inflateInit, at " (inflateInit #f))
(test-end)
