/* A C++ host that gives a script a library, with errors crossing in both directions. */
/* standard: c++17 */
#include <foster/foster.hpp>

#include <iostream>
#include <map>

static void run_shop() {
    const std::map<std::string, double> prices{{"tea", 2.5}};
    foster::provide("(shop)", "price", [prices](const std::string &item) {
        if (prices.count(item) == 0) {
            throw std::out_of_range("no price for " + item);
        }
        return prices.at(item);
    });

    const auto script = foster::environment::restricted("(scheme base) (shop)");
    const foster::ref total = script.eval("(lambda (item count) (* count (price item)))");
    std::cout << total.call<double>("tea", 3) << '\n';

    std::cout << script.eval<std::string>(
                     R"((guard (e (#t (error-object-message e))) (price "jam")))")
              << '\n';
    try {
        script.eval("(price 5)");
    } catch (const foster::error &failure) {
        std::cout << failure.what() << '\n';
    }
}

int main() {
    try {
        const foster::runtime scheme;
        run_shop();
    } catch (const std::exception &failure) {
        std::cerr << failure.what() << '\n';
        return 1;
    }
    return 0;
}
