// The C++ layer converts values, owns references, and carries failures across in both directions.
/* standard: c++17 */
#include "tests/support/tap.h"

#include <foster/foster.hpp>

#include <atomic>
#include <thread>

namespace {

struct point {
    int x, y;
};

} // namespace

template <> struct foster::convert<point> {
    static ref to_scheme(const point &where) {
        return foster::to_scheme(std::vector<int>{where.x, where.y});
    }

    static point from_scheme(const ref &object) {
        const auto parts = object.as<std::vector<int>>();
        return {parts.at(0), parts.at(1)};
    }
};

namespace {

using foster::ref;

foster::environment top() {
    return foster::environment::global();
}

void gives(const char *source, const char *wanted, const char *claim) {
    try {
        tap_string(top().eval(source).text().c_str(), wanted, "%s", claim);
    } catch (const foster::error &failure) {
        tap_string(failure.what(), wanted, "%s", claim);
    }
}

template <class Body>
void throws(const Body &body, foster_status status, const char *part, const char *claim) {
    try {
        body();
        tap_ok(false, "%s", claim);
    } catch (const foster::error &failure) {
        const bool agrees = failure.status() == status;
        tap_contains(agrees ? failure.what() : foster_status_name(failure.status()), part, "%s",
                     claim);
    }
}

int twice(int number) noexcept {
    return 2 * number;
}

void conversions() {
    const ref list = top().lookup("list");
    tap_string(list(1, 2.5, true, "a", std::string("b"), U'c', std::optional<int>(),
                    std::vector<bool>{true}, point{3, 4}, list)
                   .text()
                   .c_str(),
               R"((1 2.5 #t "a" "b" #\c #f (#t) (3 4) #<procedure list>))",
               "arguments are converted");
    tap_ok(top().eval<std::vector<std::string>>(R"(#("a" "b\x0;c"))") ==
               std::vector<std::string>{"a", std::string("b\0c", 3)},
           "and so are results");
    tap_int(top().eval<std::optional<point>>("'(5 6)").value_or(point{}).y, 6, "of the host's too");
    tap_ok(!top().eval<std::optional<int>>("#f").has_value(), "#f is no value");
    tap_ok(top().lookup("floor/").call<std::tuple<int, long>>(7, 2) == std::tuple<int, long>{3, 1},
           "a tuple takes several values");
    throws([] { top().eval<std::tuple<int, int>>("(values 1 2 3)"); }, FOSTER_WRONG_TYPE,
           "expected 2 values, got 3", "but no more than it has");
    tap_int(top().eval<std::int8_t>("-128"), -128, "an integer may be its type's least");
    throws([] { top().eval<std::uint8_t>("256"); }, FOSTER_WRONG_TYPE, "from 0 to 255, got 256",
           "but must fit");
    throws([] { top().eval<std::uint64_t>("-1"); }, FOSTER_WRONG_TYPE, "got -1", "in its sign too");
    throws([] { foster::to_scheme(UINT64_MAX); }, FOSTER_WRONG_TYPE, "got 18446744073709551615",
           "and on its way to Scheme");
    throws([] { top().eval(std::string("1\0 2", 4)); }, FOSTER_INVALID_ARGUMENT, "NUL",
           "source is not cut short at a NUL");
    throws([] { ref()(); }, FOSTER_INVALID_ARGUMENT, "FOSTER_NONE", "an empty ref has no value");
}

void procedures() {
    top().define("twice", twice);
    top().define("count", [calls = std::make_unique<int>(0)]() mutable { return ++*calls; });
    top().define("split", [](const std::string &text, std::size_t at) {
        return std::tuple(text.substr(0, at), text.substr(at));
    });
    top().define("tally", [](int start, const foster::rest &others) {
        return static_cast<std::size_t>(start) + others.size();
    });
    top().define("adder", [](int a) { return [a](int b) { return a + b; }; });
    top().define("nothing", [] {});
    gives("(count) (nothing) (list (twice 4) (count) (tally 10) (tally 10 'a 'b) ((adder 1) 2))",
          "(8 2 10 12 3)", "functions and lambdas are procedures");
    gives("(call-with-values (lambda () (split \"abc\" 1)) list)", R"(("a" "bc"))",
          "which return a tuple as several values");
    throws([] { top().eval("(twice)"); }, FOSTER_RAISED, "twice: expected 1 argument, got 0",
           "the number of arguments is checked");
    throws([] { top().eval("(twice 'a)", "x.scm"); }, FOSTER_RAISED,
           "x.scm:1:1: twice: expected an exact integer, got a", "and their types");
    throws([] { top().eval("((adder 1) 'a)"); }, FOSTER_RAISED, "expected an exact integer",
           "for a procedure with no name too");

    foster::provide("(host api)", "half", [](double x) { return x / 2; });
    foster::provide("(host api)", "title", "shop");
    const auto box = foster::environment::restricted("(scheme base) (host api)");
    tap_string(box.eval("(list title (half 3))").text().c_str(), R"(("shop" 1.5))",
               "a library takes both procedures and data");
    throws([] { foster::provide("(scheme base)", "x", 1); }, FOSTER_CONFLICT, "built-in",
           "but not a built-in one");
}

bool is_live(foster_ref handle) {
    foster_type type = FOSTER_TYPE_OTHER;
    return foster_type_of(handle, &type) == FOSTER_OK;
}

void ownership() {
    ref first = top().eval("'(a)");
    const foster_ref handle = first.get();
    const ref copy = first;
    ref moved = std::move(first);
    tap_ok(moved.get() == handle && is_live(handle), "a move keeps the reference");
    moved = ref();
    tap_ok(!is_live(handle), "an assignment releases it");
    tap_string(copy.text().c_str(), "(a)", "and a copy has its own");

    const auto kept = std::make_shared<std::vector<ref>>();
    top().define("keep", [kept](const ref &given) {
        kept->push_back(given);
        kept->push_back(top().eval("(list 'made)"));
    });
    top().eval<void>("(keep (list 'given)) (collect-garbage)");
    tap_string((kept->at(0).text() + kept->at(1).text()).c_str(), "(given)(made)",
               "a ref outlives the procedure in which it was made");

    top().define("fresh", [] { return std::string("text"); });
    tap_ok(top().eval<bool>("(let ((weak (map (lambda (i) (make-weak-reference (fresh)))"
                            "                 (make-list 20 0))))"
                            "  (collect-garbage)"
                            "  (memv #f (map (lambda (w) (weak-reference-ref w #f)) weak)))"),
           "a procedure's result is not leaked");
}

void from_cxx() {
    top().define("throw", [](int which) {
        switch (which) {
        case 0:
            throw std::runtime_error("100%s broken");
        case 1:
            throw std::bad_alloc();
        default:
            throw point{};
        }
    });
    gives("(define trail '())"
          "(define (note! x) (set! trail (cons x trail)))"
          "(define (wound thunk) (dynamic-wind (lambda () (set! trail '())) thunk"
          "                                    (lambda () (note! 'after))))"
          "(let ((message (guard (e (#t (error-object-message e))) (wound (lambda () (throw 0))))))"
          "  (cons message trail))",
          R"(("100%s broken" after))", "guard catches a C++ exception, and dynamic-wind sees it");
    throws([] { top().eval("(throw 1)"); }, FOSTER_OUT_OF_MEMORY, "throw",
           "std::bad_alloc is out of memory");
    throws([] { top().eval("(throw 2)"); }, FOSTER_RAISED, "not a std::exception",
           "anything else is raised too");
}

void from_scheme() {
    try {
        top().eval("(raise (list 1 2))");
        tap_ok(false, "a raise throws, with what was raised");
    } catch (const foster::error &failure) {
        tap_string(failure.condition().text().c_str(), "(1 2)",
                   "a raise throws, with what was raised");
    }

    /* Its cleanup makes a call that fails, so the thread's latest failure is not the one thrown. */
    const auto cleanups = std::make_shared<std::atomic<int>>(0);
    top().define("through", [cleanups](const ref &thunk) {
        try {
            return thunk();
        } catch (...) {
            foster_release(foster_ref{12345});
            ++*cleanups;
            throw;
        }
    });
    gives("(let ((token (list 'token)))"
          "  (guard (e (#t (eq? e token))) (through (lambda () (through (lambda () (raise "
          "token)))))))",
          "#t", "a raise passes back through lambdas as the same object");
    throws([] { top().eval("(through\n (lambda () (car 5)))", "x.scm"); }, FOSTER_RAISED,
           "x.scm:2:13: car: expected a pair", "an error keeps its place");
    gives(
        "(let ((got (call/cc (lambda (k) (guard (e (#t 'caught))"
        "                                  (wound (lambda () (through (lambda () (k 'out))))))))))"
        "  (cons got trail))",
        "(out after)", "an escape goes on");
    try {
        top().eval("(guard (e (#t 'caught)) (through (lambda () (exit 7))))");
        tap_ok(false, "so does an exit");
    } catch (const foster::error &failure) {
        tap_int(failure.status() == FOSTER_EXITED ? failure.exit_code() : 0, 7, "so does an exit");
    }
    tap_int(*cleanups, 5, "and C++ unwinds each time");

    foster_callback_options options{};
    options.size = sizeof options;
    options.timeout_ms = 100;
    foster_fn endless = nullptr;
    const ref body =
        top().eval("(lambda () (guard (e (#t #f)) (through (lambda () (let loop () (loop))))))");
    foster::check(foster_callback(body.get(), "void(void)", &options, &endless));
    foster_set_failure_hook([](foster_status, const char *, void *) {}, nullptr);
    endless();
    tap_int(foster_last_status(), FOSTER_TIMED_OUT, "a timeout goes on, past a guard");
}

void sandboxes() {
    foster::sandbox_options options;
    options.max_memory = 1U << 20U;
    options.timeout_ms = -1;
    const auto box = foster::environment::sandbox(options);
    const std::size_t empty = box.memory();
    box.define("twice", [](int number) { return 2 * number; });
    tap_int(box.eval<int>("(define kept (make-vector 9999)) (twice 21)"), 42,
            "a sandbox calls a lambda");
    tap_ok(box.memory() > empty + 9999, "its memory can be read");
    throws([&] { box.eval("(make-vector 1000000)"); }, FOSTER_OUT_OF_MEMORY, "sandbox's limit",
           "and is limited");
    options.imports = "(foster ffi)";
    throws([&] { foster::environment::sandbox(options); }, FOSTER_RAISED, "reaches everything",
           "its imports are checked");
}

void lifetimes() {
    auto captured = std::make_shared<int>(1);
    const std::weak_ptr<int> watched = captured;
    ref survivor;
    {
        const foster::runtime scheme;
        top().eval("(import (foster gc))");
        survivor =
            foster::procedure("read", [captured = std::move(captured)] { return *captured; });
        conversions();
        procedures();
        ownership();
        from_cxx();
        from_scheme();
        sandboxes();
        int read = 0;
        std::thread([&] { read = survivor.call<int>(); }).join();
        tap_int(read, 1, "another thread can use a ref");
    }
    tap_ok(watched.expired(), "the shutdown destroys a lambda");
    throws([&] { survivor(); }, FOSTER_NOT_RUNNING, "shut down", "and a ref is then refused");

    foster::runtime again;
    throws([&] { survivor(); }, FOSTER_STALE, "outlived", "in a new Foster too");
    again.shutdown();
    tap_int(foster_eval("1", nullptr), FOSTER_NOT_RUNNING, "a shutdown may be asked for early");
}

} // namespace

int main() {
    try {
        lifetimes();
    } catch (const std::exception &failure) {
        tap_bail("%s", failure.what());
    }
    return tap_done();
}
