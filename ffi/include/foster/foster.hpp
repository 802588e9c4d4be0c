/* A C++17 layer over <foster/foster.h>. It is all in this header, and uses only that API.
 *
 * Threads    Any thread may use it. A ref or an environment is as thread-safe as an int is.
 * Failure    What fails throws foster::error. No exception passes through Foster's frames: one that
 *            leaves a C++ procedure is raised in Scheme.
 * Status     Destructors call Foster too, so ask the exception, and not foster_last_message. */
#ifndef FOSTER_FOSTER_HPP
#define FOSTER_FOSTER_HPP

#include <foster/foster.h>

#include <array>
#include <cstddef>
#include <cstdint>
#include <exception>
#include <functional>
#include <limits>
#include <memory>
#include <new>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <tuple>
#include <type_traits>
#include <utility>
#include <vector>

namespace foster {

/* How a T is converted. Specialise it for a type of your own, with either or both of
 *
 *     static ref to_scheme(const T &value);
 *     static T from_scheme(const ref &object); */
template <class T, class Enable = void> struct convert;

/* ---- References ---- */

/* Owns a reference, which belongs to no scope. So one that is made in a host procedure may outlive
 * the call. One that outlives Foster is stale, and may still be destroyed. */
class ref {
  public:
    /* Refers to no value. */
    ref() noexcept = default;

    /* Makes its own reference to the value, and leaves `handle` with the caller. */
    static ref retain(foster_ref handle);

    /* Takes over a reference from the C API. `handle` is released, even if this throws. */
    static ref adopt(foster_ref handle);

    ref(const ref &other) : ref(retain(other.handle_)) {
    }

    ref(ref &&other) noexcept : handle_(other.release()) {
    }

    ref &operator=(ref other) noexcept {
        std::swap(handle_, other.handle_);
        return *this;
    }

    ~ref() {
        if (handle_ != FOSTER_NONE) {
            foster_release(handle_);
        }
    }

    /* The handle, for the C API. It is valid while this object owns it. */
    [[nodiscard]] foster_ref get() const noexcept {
        return handle_;
    }

    /* Gives up the handle, which the caller must release. */
    [[nodiscard]] foster_ref release() noexcept {
        return std::exchange(handle_, FOSTER_NONE);
    }

    /* Whether it refers to no value. To test for #f, use as<bool>(). */
    [[nodiscard]] bool empty() const noexcept {
        return handle_ == FOSTER_NONE;
    }

    template <class T> [[nodiscard]] T as() const {
        return convert<T>::from_scheme(*this);
    }

    [[nodiscard]] foster_type type() const;

    /* The value as `write` prints it. */
    [[nodiscard]] std::string text() const;

    /* Calls the value, with the arguments converted. `Result` may be void, or a std::tuple for
     * exactly that many values. Any other type takes the first value. */
    template <class Result = ref, class... Args> Result call(const Args &...args) const;

    template <class... Args> ref operator()(const Args &...args) const {
        return call<ref>(args...);
    }

  private:
    friend class environment;
    friend class error;

    explicit ref(foster_ref unscoped) noexcept : handle_(unscoped) {
    }

    foster_ref handle_ = FOSTER_NONE;
};

/* ---- Failures ---- */

class error : public std::runtime_error {
  public:
    /* A failure with no condition, as for a conversion of your own to throw. */
    error(foster_status code, const std::string &message)
        : std::runtime_error(message), status_(code) {
    }

    /* This thread's latest call, which has failed with that status. */
    static error latest(foster_status code) {
        error made(code, foster_last_message());
        made.exit_code_ = foster_last_exit_code();
        foster_ref scoped = FOSTER_NONE;
        foster_ref kept = FOSTER_NONE;
        if (foster_last_condition(&scoped) == FOSTER_OK) {
            foster_retain(scoped, &kept);
            foster_release(scoped);
            made.condition_ = std::make_shared<const ref>(ref(kept));
        }
        return made;
    }

    [[nodiscard]] foster_status status() const noexcept {
        return status_;
    }

    /* As foster_last_exit_code gave it. */
    [[nodiscard]] int exit_code() const noexcept {
        return exit_code_;
    }

    /* What was raised. It is empty if nothing was, as after an escape or an exit. */
    [[nodiscard]] const ref &condition() const noexcept {
        static const ref none;
        return condition_ != nullptr ? *condition_ : none;
    }

  private:
    foster_status status_;
    int exit_code_ = 1;
    std::shared_ptr<const ref> condition_; /* shared, since copying an exception must not throw */
};

/* Throws unless a call of the C API has succeeded. */
inline void check(foster_status status) {
    if (status != FOSTER_OK) {
        throw error::latest(status);
    }
}

namespace detail {

/* Releases a reference that is needed only for a moment, and so may stay in its scope. */
class temporary {
  public:
    explicit temporary(foster_ref handle) noexcept : handle_(handle) {
    }

    temporary(const temporary &) = delete;
    temporary &operator=(const temporary &) = delete;

    ~temporary() {
        foster_release(handle_);
    }

  private:
    foster_ref handle_;
};

struct free_copy {
    void operator()(void *memory) const noexcept {
        foster_free(memory);
    }
};

struct release_array {
    void operator()(foster_ref *handles) const noexcept {
        for (const foster_ref *each = handles; *each != FOSTER_NONE; each++) {
            foster_release(*each);
        }
        foster_free(handles);
    }
};

/* Calls a function of the C API whose last parameter gets a reference. */
template <class Function, class... Args> ref make(Function function, Args... args) {
    foster_ref made = FOSTER_NONE;
    check(function(args..., &made));
    return ref::adopt(made);
}

/* The same, for one whose last two get an array of references and their number. */
template <class Function, class... Args>
std::vector<ref> make_all(Function function, Args... args) {
    foster_ref *handles = nullptr;
    std::size_t count = 0;
    check(function(args..., &handles, &count));
    const std::unique_ptr<foster_ref, release_array> owner(handles);
    std::vector<ref> all;
    all.reserve(count);
    for (std::size_t i = 0; i < count; i++) {
        all.push_back(ref::retain(handles[i]));
    }
    return all;
}

/* C would take a NUL for the end of the text, and so drop the rest. */
inline const char *c_text(const std::string &text) {
    if (text.find('\0') != std::string::npos) {
        throw error(FOSTER_INVALID_ARGUMENT, "expected text without a NUL, got one that has");
    }
    return text.c_str();
}

} // namespace detail

inline ref ref::retain(foster_ref handle) {
    foster_ref kept = FOSTER_NONE;
    if (handle != FOSTER_NONE) {
        check(foster_retain(handle, &kept));
    }
    return ref(kept);
}

inline ref ref::adopt(foster_ref handle) {
    const detail::temporary original(handle);
    return retain(handle);
}

inline foster_type ref::type() const {
    foster_type found = FOSTER_TYPE_OTHER;
    check(foster_type_of(handle_, &found));
    return found;
}

inline std::string ref::text() const {
    char *copy = nullptr;
    check(foster_to_text(handle_, &copy));
    const std::unique_ptr<char, detail::free_copy> owner(copy);
    return copy;
}

/* ---- Conversions ---- */

template <class T> ref to_scheme(const T &value) {
    return convert<std::decay_t<const T>>::to_scheme(value);
}

template <> struct convert<ref> {
    static ref to_scheme(const ref &object) {
        return object;
    }

    static ref from_scheme(const ref &object) {
        return object;
    }
};

/* Every value but #f is true. */
template <> struct convert<bool> {
    static ref to_scheme(bool truth) {
        return detail::make(foster_from_boolean, truth ? 1 : 0);
    }

    static bool from_scheme(const ref &object) {
        int truth = 0;
        check(foster_to_boolean(object.get(), &truth));
        return truth != 0;
    }
};

template <> struct convert<char32_t> {
    static ref to_scheme(char32_t character) {
        return detail::make(foster_from_character, static_cast<std::uint32_t>(character));
    }

    static char32_t from_scheme(const ref &object) {
        std::uint32_t scalar = 0;
        check(foster_to_character(object.get(), &scalar));
        return static_cast<char32_t>(scalar);
    }
};

/* Any other integer type, `char` included. A number must fit both that type and int64_t. */
template <class T>
struct convert<T, std::enable_if_t<std::is_integral_v<T> && sizeof(T) <= sizeof(std::int64_t)>> {
    static ref to_scheme(T number) {
        if constexpr (std::is_unsigned_v<T> && sizeof(T) == sizeof(std::int64_t)) {
            if (number > static_cast<T>(most)) {
                throw misfit(std::to_string(number));
            }
        }
        return detail::make(foster_from_integer, static_cast<std::int64_t>(number));
    }

    static T from_scheme(const ref &object) {
        std::int64_t number = 0;
        check(foster_to_integer(object.get(), &number));
        if (number < least || number > most) {
            throw misfit(std::to_string(number));
        }
        return static_cast<T>(number);
    }

  private:
    /* The parentheses keep out the macros of <windows.h>. */
    static constexpr std::int64_t most =
        sizeof(T) < sizeof(std::int64_t)
            ? static_cast<std::int64_t>((std::numeric_limits<T>::max)())
            : INT64_MAX;
    static constexpr std::int64_t least = std::is_signed_v<T> ? -most - 1 : 0;

    static error misfit(const std::string &got) {
        return {FOSTER_WRONG_TYPE, "expected an integer from " + std::to_string(least) + " to " +
                                       std::to_string(most) + ", got " + got};
    }
};

template <class T> struct convert<T, std::enable_if_t<std::is_floating_point_v<T>>> {
    static ref to_scheme(T number) {
        return detail::make(foster_from_double, static_cast<double>(number));
    }

    static T from_scheme(const ref &object) {
        double number = 0;
        check(foster_to_double(object.get(), &number));
        return static_cast<T>(number);
    }
};

/* These two go only to Scheme, since nothing would own the text that came back. */
template <> struct convert<const char *> {
    static ref to_scheme(const char *text) {
        return detail::make(foster_from_string, text);
    }
};

template <> struct convert<char *> : convert<const char *> {};

template <> struct convert<std::string_view> {
    static ref to_scheme(std::string_view text) {
        return detail::make(foster_from_utf8, text.data(), text.size());
    }
};

template <> struct convert<std::string> : convert<std::string_view> {
    static std::string from_scheme(const ref &object) {
        char *copy = nullptr;
        std::size_t size = 0;
        check(foster_to_utf8(object.get(), &copy, &size));
        const std::unique_ptr<char, detail::free_copy> owner(copy);
        return {copy, size};
    }
};

/* No value is #f. */
template <class T> struct convert<std::optional<T>> {
    static ref to_scheme(const std::optional<T> &value) {
        return value.has_value() ? foster::to_scheme(*value) : foster::to_scheme(false);
    }

    static std::optional<T> from_scheme(const ref &object) {
        return object.as<bool>() ? std::optional<T>(object.as<T>()) : std::nullopt;
    }
};

/* It becomes a list, and is read from a list or a vector. */
template <class T> struct convert<std::vector<T>> {
    static ref to_scheme(const std::vector<T> &values) {
        std::vector<ref> items;
        std::vector<foster_ref> handles;
        items.reserve(values.size());
        handles.reserve(values.size());
        for (const auto &each : values) {
            items.push_back(foster::to_scheme<T>(each));
            handles.push_back(items.back().get());
        }
        return detail::make(foster_from_list, handles.data(), handles.size());
    }

    static std::vector<T> from_scheme(const ref &object) {
        const auto read = object.type() == FOSTER_TYPE_VECTOR ? foster_to_vector : foster_to_list;
        const std::vector<ref> items = detail::make_all(read, object.get());
        std::vector<T> values;
        values.reserve(items.size());
        for (const ref &each : items) {
            values.push_back(each.as<T>());
        }
        return values;
    }
};

/* ---- Calling Scheme ---- */

namespace detail {

template <class T> inline constexpr bool is_tuple = false;
template <class... Ts> inline constexpr bool is_tuple<std::tuple<Ts...>> = true;

/* Some values, converted, with their handles side by side as the C API wants them. */
template <std::size_t Count> class converted {
  public:
    template <class... Ts>
    explicit converted(const Ts &...values) : owners_{{foster::to_scheme(values)...}} {
        auto next = handles_.begin();
        for (const ref &each : owners_) {
            *next++ = each.get();
        }
    }

    [[nodiscard]] const foster_ref *data() const noexcept {
        return handles_.data();
    }

  private:
    std::array<ref, Count> owners_;
    std::array<foster_ref, Count> handles_{};
};

template <class Tuple, std::size_t... Index>
Tuple to_tuple(const std::vector<ref> &values, std::index_sequence<Index...> /* indexes */) {
    if (values.size() != sizeof...(Index)) {
        throw error(FOSTER_WRONG_TYPE, "expected " + std::to_string(sizeof...(Index)) +
                                           " values, got " + std::to_string(values.size()));
    }
    return Tuple{values[Index].template as<std::tuple_element_t<Index, Tuple>>()...};
}

/* Runs Scheme through `for_one`, or through `for_all` if `Result` wants several values. */
template <class Result, class ForOne, class ForAll, class... Args>
Result run([[maybe_unused]] ForOne for_one, [[maybe_unused]] ForAll for_all, Args... args) {
    if constexpr (std::is_void_v<Result>) {
        check(for_one(args..., nullptr));
    } else if constexpr (is_tuple<Result>) {
        return to_tuple<Result>(make_all(for_all, args...),
                                std::make_index_sequence<std::tuple_size_v<Result>>());
    } else if constexpr (std::is_same_v<Result, ref>) {
        return make(for_one, args...);
    } else {
        return make(for_one, args...).template as<Result>();
    }
}

} // namespace detail

template <class Result, class... Args> Result ref::call(const Args &...args) const {
    const detail::converted<sizeof...(Args)> given(args...);
    return detail::run<Result>(foster_call, foster_call_values, handle_, given.data(),
                               sizeof...(Args));
}

/* ---- C++ functions as procedures ---- */

/* As a function's last parameter, this takes any further arguments. */
struct rest : std::vector<ref> {};

namespace detail {

/* Only its type is used: it names the signature of a function, or of an object with one plain
 * operator(). */
template <class Function> using signature_of = decltype(std::function(std::declval<Function>()));

template <class Function, class = void> inline constexpr bool is_function = false;
template <class Function>
inline constexpr bool is_function<Function, std::void_t<signature_of<Function>>> = true;

template <class T> T argument(const foster_ref *args, std::size_t count, std::size_t index) {
    if constexpr (std::is_same_v<T, rest>) {
        rest others;
        for (; index < count; index++) {
            others.push_back(ref::retain(args[index]));
        }
        return others;
    } else if constexpr (std::is_same_v<T, ref>) {
        return ref::retain(args[index]);
    } else {
        return ref::retain(args[index]).as<T>();
    }
}

/* The result must be a reference that the call's own scope releases, which a ref's is not.
 * foster_from_values makes one, for a single value too. */
template <class... Ts> foster_status give(foster_ref *result, const Ts &...values) {
    const converted<sizeof...(Ts)> given(values...);
    check(foster_from_values(given.data(), sizeof...(Ts), result));
    return FOSTER_OK;
}

/* Turns the exception that is being handled into a host procedure's status. After an escape, an
 * exit, an interrupt or a deadline, Foster goes on with that whatever the status is. */
inline foster_status raise_current() {
    try {
        throw;
    } catch (const error &failure) {
        return failure.condition().empty() ? foster_error(failure.what(), nullptr, 0)
                                           : foster_raise(failure.condition().get());
    } catch (const std::bad_alloc &) {
        return FOSTER_OUT_OF_MEMORY;
    } catch (const std::exception &failure) {
        return foster_error(failure.what(), nullptr, 0);
    } catch (...) {
        /* A thread's cancellation unwinds as a foreign exception, which must not be stopped. */
        if (std::current_exception() == nullptr) {
            throw;
        }
        return foster_error("a C++ exception that is not a std::exception", nullptr, 0);
    }
}

template <class Function, class Signature = signature_of<Function>> struct adapter;

template <class Function, class Result, class... Params>
struct adapter<Function, std::function<Result(Params...)>> {
    using arguments = std::tuple<std::decay_t<Params>...>;

    static constexpr std::size_t rests =
        (std::size_t{0} + ... + std::size_t{std::is_same_v<std::decay_t<Params>, rest>});
    static constexpr std::size_t minimum = sizeof...(Params) - rests;
    static constexpr std::size_t maximum = rests != 0 ? SIZE_MAX : minimum;

    /* The braces convert the arguments from first to last. */
    template <std::size_t... Index>
    static foster_status call(Function &function, [[maybe_unused]] const foster_ref *args,
                              [[maybe_unused]] std::size_t count,
                              [[maybe_unused]] foster_ref *result,
                              std::index_sequence<Index...> /* indexes */) {
        static_assert(
            ((Index + 1 == sizeof...(Params) || !std::is_same_v<std::decay_t<Params>, rest>)&&...),
            "only the last parameter may be foster::rest");
        [[maybe_unused]] arguments given{argument<std::decay_t<Params>>(args, count, Index)...};
        const auto invoke = [&]() -> Result {
            return function(std::forward<Params>(std::get<Index>(given))...);
        };
        if constexpr (std::is_void_v<Result>) {
            invoke();
            return FOSTER_OK;
        } else if constexpr (is_tuple<std::decay_t<Result>>) {
            return std::apply([result](const auto &...all) { return give(result, all...); },
                              invoke());
        } else {
            return give(result, invoke());
        }
    }

    static foster_status enter(const foster_ref *args, std::size_t count, foster_ref *result,
                               void *data) {
        try {
            return call(*static_cast<Function *>(data), args, count, result,
                        std::index_sequence_for<Params...>());
        } catch (...) {
            return raise_current();
        }
    }

    static void destroy(void *data) noexcept {
        delete static_cast<Function *>(data);
    }
};

template <class Function> ref make_procedure(Function function, const char *name, foster_ref home) {
    using glue = adapter<Function>;
    auto data = std::make_unique<Function>(std::move(function));
    foster_procedure_options options{};
    options.size = sizeof options;
    options.name = name;
    options.environment = home;
    options.destroy = glue::destroy;
    foster_ref made = FOSTER_NONE;
    check(foster_from_procedure(glue::minimum, glue::maximum, glue::enter, data.get(), &options,
                                &made));
    [[maybe_unused]] const Function *owned_by_foster = data.release();
    return ref::adopt(made);
}

} // namespace detail

/* Makes a host procedure of a function, or of a lambda whose parameters are not `auto`. Its
 * arguments and its result are converted; a std::tuple is returned as several values. Any thread
 * may call it, so a lambda that changes what it has captured needs its own lock.
 *
 * The function is destroyed when foster_procedure_options says. A ref that it has captured is a
 * root until then, so one that leads back to the procedure keeps both until the last shutdown. */
template <class Function> ref procedure(const std::string &name, Function function) {
    return detail::make_procedure(std::move(function), detail::c_text(name), FOSTER_NONE);
}

/* Wherever a value is converted, a function becomes a procedure with no name. */
template <class Function>
struct convert<Function, std::enable_if_t<detail::is_function<Function>>> {
    static ref to_scheme(const Function &function) {
        return detail::make_procedure(function, nullptr, FOSTER_NONE);
    }
};

/* ---- Environments and libraries ---- */

/* The fields of foster_sandbox_options, with the same defaults. */
struct sandbox_options {
    std::optional<std::string> imports;
    std::size_t max_memory = 0;
    long timeout_ms = 0;
};

class environment {
  public:
    /* Wraps an environment that the C API made. */
    explicit environment(ref object) noexcept : object_(std::move(object)) {
    }

    /* FOSTER_GLOBAL. */
    static environment global() noexcept {
        return environment(ref(FOSTER_GLOBAL));
    }

    /* As foster_environment makes it. */
    static environment restricted(const std::string &imports) {
        return environment(detail::make(foster_environment, detail::c_text(imports)));
    }

    /* As foster_sandbox makes it. It is released with the last copy of this object. */
    static environment sandbox(const sandbox_options &chosen = {}) {
        foster_sandbox_options options{};
        options.size = sizeof options;
        options.imports = chosen.imports.has_value() ? detail::c_text(*chosen.imports) : nullptr;
        options.max_memory = chosen.max_memory;
        options.timeout_ms = chosen.timeout_ms;
        return environment(detail::make(foster_sandbox, &options));
    }

    [[nodiscard]] foster_ref get() const noexcept {
        return object_.get();
    }

    /* The bytes that a sandbox keeps. */
    [[nodiscard]] std::size_t memory() const {
        std::size_t bytes = 0;
        check(foster_sandbox_memory(get(), &bytes));
        return bytes;
    }

    /* `Result` is as for ref::call. `name` is the file name that errors show. */
    template <class Result = ref>
    Result eval(const std::string &source, const char *name = nullptr) const {
        return detail::run<Result>(foster_eval_in, foster_eval_values, get(), name,
                                   detail::c_text(source));
    }

    ref load(const std::string &path) const {
        return detail::make(foster_load, get(), detail::c_text(path));
    }

    template <class T = ref> [[nodiscard]] T lookup(const std::string &name) const {
        return detail::make(foster_lookup, get(), detail::c_text(name)).template as<T>();
    }

    /* A function becomes a procedure of that name, which an image can find again. */
    template <class T> void define(const std::string &name, T value) const {
        if constexpr (detail::is_function<T>) {
            /* To foster_from_procedure, FOSTER_NONE means that nothing is to be defined. */
            if (object_.empty()) {
                throw error(FOSTER_INVALID_ARGUMENT, "expected an environment, got an empty ref");
            }
            detail::make_procedure(std::move(value), detail::c_text(name), get());
        } else {
            check(foster_define(get(), detail::c_text(name), to_scheme(value).get()));
        }
    }

  private:
    ref object_;
};

/* foster_export, with the value converted. `export` is a keyword of C++. */
template <class T> void provide(const std::string &library, const std::string &name, T value) {
    ref object;
    if constexpr (detail::is_function<T>) {
        object = procedure(name, std::move(value));
    } else {
        object = to_scheme(value);
    }
    check(foster_export(detail::c_text(library), detail::c_text(name), object.get()));
}

/* ---- Starting and stopping ---- */

/* One user of Foster, from foster_init to foster_shutdown. */
class runtime {
  public:
    explicit runtime(const foster_options *options = nullptr) {
        check(foster_init(options));
    }

    runtime(const runtime &) = delete;
    runtime &operator=(const runtime &) = delete;

    /* Waits for running calls with no limit, and cannot report a failure. */
    ~runtime() {
        if (is_running_) {
            foster_shutdown(-1);
        }
    }

    /* Shuts down now, and throws if that fails. After FOSTER_CONFLICT it is still running. */
    void shutdown(long timeout_ms = -1) {
        if (is_running_) {
            const foster_status status = foster_shutdown(timeout_ms);
            is_running_ = status == FOSTER_CONFLICT;
            check(status);
        }
    }

  private:
    bool is_running_ = true;
};

} // namespace foster

#endif
