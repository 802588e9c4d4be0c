/* A script that sees only what its host gives it: the safe part of R7RS, and a procedure in C. */
#include <foster/foster.h>
#include <stdio.h>
#include <string.h>

/* An unknown item is an error that the script can catch. */
static foster_status price(const foster_ref *args, size_t count, foster_ref *result, void *data) {
    char *item;
    foster_status status = foster_to_string(args[0], &item);
    if (status == FOSTER_OK) {
        status = strcmp(item, "tea") == 0 ? foster_from_double(*(double *)data, result)
                                          : foster_error("no price for", args, count);
    }
    foster_free(item);
    return status;
}

static void try_script(foster_ref box, const char *script) {
    foster_ref result;
    char *text = NULL;
    if (foster_eval_in(box, "order.scm", script, &result) || foster_to_text(result, &text)) {
        puts(foster_last_message());
    } else {
        puts(text);
    }
    foster_free(text);
    foster_release(result);
}

int main(void) {
    static double price_of_tea = 2.5;
    foster_ref box;
    if (foster_init(NULL) || foster_sandbox(NULL, &box) ||
        foster_define_procedure(box, "price", 1, 1, price, &price_of_tea)) {
        fprintf(stderr, "%s\n", foster_last_message());
        return 1;
    }
    try_script(box, "(* 3 (price \"tea\"))");
    try_script(box, "(list (price \"jam\"))");
    try_script(box, "(open-input-file \"prices.txt\")");
    return foster_shutdown(-1) != FOSTER_OK;
}
