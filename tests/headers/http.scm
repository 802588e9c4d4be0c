;;; libcurl fetches from libmicrohttpd's pool of threads, on loopback. Both are bound from their headers.
;; pkg-config: libcurl libmicrohttpd
(import (scheme base) (srfi 1) (srfi 18) (foster ffi) (support tap))

(define-c (header "curl/curl.h") (pkg-config "libcurl"))
(define-c (header "microhttpd.h" "netinet/in.h") (pkg-config "libmicrohttpd"))

(define answer
  (c-callback "MHD_AccessHandlerCallback"
              (lambda (data connection url method version upload upload-size state)
                (let* ((name (MHD_lookup_connection_value connection MHD_GET_ARGUMENT_KIND "name"))
                       (body (string->utf8 (string-append method " " url " for " name)))
                       (response (MHD_create_response_from_buffer (bytevector-length body) body
                                                                  MHD_RESPMEM_MUST_COPY))
                       (queued (MHD_queue_response connection MHD_HTTP_OK response)))
                  (MHD_destroy_response response)
                  queued))))

(define loopback (c-new "struct sockaddr_in" (list 'sin_family (c-constant "AF_INET")
                                                   'sin_addr (list (htonl INADDR_LOOPBACK)))))
(define server
  (MHD_start_daemon MHD_USE_INTERNAL_POLLING_THREAD 0 #f #f answer #f
                    MHD_OPTION_SOCK_ADDR loopback MHD_OPTION_THREAD_POOL_SIZE 4 MHD_OPTION_END))
(define port (c-ref (MHD_get_daemon_info server MHD_DAEMON_INFO_BIND_PORT) 'port))

(define collect
  (c-callback "curl_write_callback"
              (lambda (bytes size count handle)
                (write-string (c-string bytes count) (c-handle-ref handle))
                count)))

(define (fetch number)
  (let* ((easy (curl_easy_init))
         (body (c-handle (open-output-string)))
         (code (c-new "long")))
    (curl_easy_setopt easy CURLOPT_URL (string-append "http://127.0.0.1:" (number->string port)
                                                      "/page?name=" (number->string number)))
    (curl_easy_setopt easy CURLOPT_PROXY "")
    (curl_easy_setopt easy CURLOPT_NOSIGNAL 1)
    (curl_easy_setopt easy CURLOPT_WRITEFUNCTION collect)
    (curl_easy_setopt easy CURLOPT_WRITEDATA body)
    (let ((status (curl_easy_perform easy)))
      (curl_easy_getinfo easy CURLINFO_RESPONSE_CODE code)
      (curl_easy_cleanup easy)
      (list status (c-ref code) (get-output-string (c-handle-release! body))))))

(test "libcurl starts" CURLE_OK (curl_global_init CURL_GLOBAL_DEFAULT))
(test "sixteen clients at once each get their own page"
      (list-tabulate 16 (lambda (i)
                          (list CURLE_OK 200 (string-append "GET /page for " (number->string i)))))
      (map thread-join!
           (list-tabulate 16 (lambda (i) (thread-start! (make-thread (lambda () (fetch i))))))))
(MHD_stop_daemon server)
(curl_global_cleanup)
(test "no callback has failed" '(#f #f) (map c-callback-failure (list answer collect)))
(test-end)
