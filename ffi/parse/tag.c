/* Decides which scope's type a tag refers to. */
#include "ffi/parse/tag.h"

#include "ffi/types/declare.h"
#include "ffi/types/lookup.h"
#include "runtime/value/symbol.h"

#include <stdio.h>

typedef struct {
    char text[sizeof "struct " + C_MAX_NAME];
} tag_text;

static tag_text spell(const char *prefix, const c_reader *in, const c_token *tag) {
    tag_text out;
    (void)snprintf(out.text, sizeof out.text, "%s%s", prefix, text_of_token(in, tag).text);
    return out;
}

static tag_text spell_tag(const c_reader *in, int keyword, const c_token *tag) {
    return spell(keyword == TOKEN_STRUCT  ? "struct "
                 : keyword == TOKEN_UNION ? "union "
                                          : "enum ",
                 in, tag);
}

static c_form form_of(int keyword) {
    return keyword == TOKEN_STRUCT ? C_STRUCT : C_UNION;
}

value key_of_tag(c_reader *in, int keyword, const c_token *tag) {
    for (int other = TOKEN_STRUCT; other <= TOKEN_ENUM && !in->scope->is_header; other++) {
        const tag_text rival = spell_tag(in, other, tag);
        const value key = other != keyword ? intern_c(in->cx, rival.text) : FALSE_VALUE;
        if (check_at(in, tag->start, key != FAILED) && scope_find_own(in->scope, key) != NULL) {
            refuse_at(in, tag->start, "the tag already belongs to %s", rival.text);
        }
    }
    const value key = intern_c(in->cx, spell_tag(in, keyword, tag).text);
    return check_at(in, tag->start, key != FAILED) ? key : FAILED;
}

static const c_type *own_type(c_reader *in, int keyword, const c_token *tag, value key) {
    return checked_type(in, tag->start,
                        scope_tagged_type(in->cx, in->scope, form_of(keyword), key,
                                          spell_tag(in, keyword, tag).text));
}

const c_type *type_to_define(c_reader *in, int keyword, const c_token *tag) {
    const value key = key_of_tag(in, keyword, tag);
    return key != FAILED ? own_type(in, keyword, tag, key) : NULL;
}

/* A text that declares may go on to define the tag, so it does not take another scope's type. If it
 * never does, its own type takes the other's members when they are first needed. */
const c_type *mentioned_type(c_reader *in, int keyword, const c_token *tag) {
    const value key = key_of_tag(in, keyword, tag);
    const c_declaration *defined = key != FAILED ? scope_find_included(in->scope, key) : NULL;
    if (key == FAILED ||
        (defined == NULL && !in->is_declaring &&
         !check_at(in, tag->start, scope_find(in->cx, in->scope, key, &defined)))) {
        return NULL;
    }
    return defined != NULL && defined->type != NULL ? defined->type
                                                    : own_type(in, keyword, tag, key);
}

const c_type *typedef_to_define(c_reader *in, int keyword) {
    const c_token *name = &in->token;
    const c_declaration *earlier = scope_find_own(in->scope, name->name);
    if (is_type_declaration(earlier) && earlier->type != NULL &&
        earlier->type->form == form_of(keyword) && earlier->type->scope != NULL) {
        return earlier->type;
    }
    /* No tag or identifier is spelled like this key. */
    const value key = intern_c(in->cx, spell(keyword == TOKEN_STRUCT ? "+" : "|", in, name).text);
    return checked_type(in, name->start,
                        key != FAILED ? scope_tagged_type(in->cx, in->scope, form_of(keyword), key,
                                                          text_of_token(in, name).text)
                                      : NULL);
}
