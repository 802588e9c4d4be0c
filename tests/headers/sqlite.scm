;;; SQLite, bound from its header.
;; pkg-config: sqlite3
(import (scheme base) (foster ffi) (support tap))

(define-c (header "sqlite3.h") (pkg-config "sqlite3"))

(define (out-parameter type call)
  (let ((place (c-new type)))
    (and (= SQLITE_OK (call place)) (c-ref place))))

(define database (out-parameter "sqlite3 *" (lambda (place) (sqlite3_open ":memory:" place))))

(define (rows query)
  (let ((found '()))
    (sqlite3_exec database query
                  (lambda (data count texts names)
                    (set! found (cons (c-string (c-ref texts 0)) found))
                    0)
                  #f #f)
    (reverse found)))

(test "a variable that is an array" SQLITE_VERSION (c-string sqlite3_version))
(rows "create table words (word text)")
(test "a statement binds text that SQLite copies" (list SQLITE_OK SQLITE_DONE '("grüß"))
      (let* ((statement (out-parameter "sqlite3_stmt *"
                                       (lambda (place)
                                         (sqlite3_prepare_v2 database "insert into words values (?)" -1
                                                             place #f))))
             (bound (sqlite3_bind_text statement 1 "grüß" -1 SQLITE_TRANSIENT))
             (stepped (sqlite3_step statement)))
        (sqlite3_finalize statement)
        (list bound stepped (rows "select word from words"))))

(define twice
  (c-callback "void(sqlite3_context *, int, sqlite3_value **)"
              (lambda (call count arguments)
                (sqlite3_result_int64 call (* 2 (sqlite3_value_int64 (c-ref arguments 0)))))))
(sqlite3_create_function database "twice" 1 SQLITE_UTF8 #f twice #f #f)
(test "a query calls Scheme" '("8000000000") (rows "select twice(4000000000)"))
(test "an error has its message" "no such table: none"
      (begin (rows "select * from none") (sqlite3_errmsg database)))
(test "the database closes" SQLITE_OK (sqlite3_close database))
(test-end)
