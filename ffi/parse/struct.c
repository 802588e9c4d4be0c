/* The grammar of members, and the definition of a tag. */
#include "ffi/parse/struct.h"

#include "ffi/os/target.h"
#include "ffi/parse/attribute.h"
#include "ffi/parse/constant.h"
#include "ffi/parse/declarator.h"
#include "ffi/parse/directive.h"
#include "ffi/parse/tag.h"
#include "ffi/types/declare.h"
#include "ffi/types/layout.h"
#include "ffi/types/scalar.h"

enum { MOST_BITS = 128 };

/* `end` is where the list's next link goes. */
static bool add_field(c_reader *in, size_t offset, c_field ***end, const c_specified *member,
                      int width) {
    const c_type *type = member->declared.type;
    if (width != NOT_A_BIT_FIELD && type->is_unsigned_enum) {
        type = c_integer_of_size(in->cx, type->size, false);
    }
    c_field *field = type != NULL ? allocate(in->cx, sizeof(c_field)) : NULL;
    if (field == NULL) {
        return check_at(in, offset, false);
    }
    *field = (c_field){NULL,  member->declared.name,        type,
                       width, member->attributes.alignment, member->attributes.is_packed};
    **end = field;
    *end = &field->next;
    return check_at(in, offset, c_check_field(in->cx, field));
}

static bool read_member(c_reader *in, const c_specified *base, c_field ***end) {
    const size_t start = in->token.start;
    c_specified member;
    if (!read_declarator(in, base, &member)) {
        return false;
    }
    int width = NOT_A_BIT_FIELD;
    if (accept_token(in, ':')) {
        width = (int)read_count(in, MOST_BITS, "the bit-field's width");
        take_attributes(in, &member.attributes);
    } else if (member.declared.name == FALSE_VALUE) {
        refuse_token(in, "a member's name");
    }
    return !in->failed && add_field(in, start, end, &member, width);
}

/* Where Microsoft's rules hold, a struct with a tag can be an anonymous member too. */
static bool read_member_line(c_reader *in, c_field ***end) {
    const size_t start = in->token.start;
    c_specified base;
    if (!in->read_specifiers(in, &base)) {
        return false;
    }
    const c_type *type = base.declared.type;
    if (in->token.kind == ';' && (c_has_members(type) || type->form == C_INTEGER)) {
        const bool is_member =
            type->anonymous || (HAS_MICROSOFT_BIT_FIELDS && c_layout_of(type) != NULL);
        return !is_member || add_field(in, start, end, &base, NOT_A_BIT_FIELD);
    }
    while (read_member(in, &base, end) && accept_token(in, ',')) {
    }
    return in->token.kind == '}' || in->token.kind == ';' || refuse_token(in, "';'");
}

/* Reads the braces, and the attributes that follow them. */
static const c_layout *read_body(c_reader *in, int keyword, c_attributes *attributes) {
    const size_t start = in->token.start;
    c_body *body = allocate(in->cx, sizeof(c_body));
    if (!check_at(in, start, body != NULL) || body == NULL ||
        !expect_token(in, '{', "a tag or '{'") || !nest_deeper(in)) {
        return NULL;
    }
    c_field **end = &body->fields;
    for (read_defines(in); in->token.kind != '}'; read_defines(in)) {
        if (!accept_token(in, ';') && !read_static_assertion(in) && !read_member_line(in, &end)) {
            return NULL;
        }
    }
    in->depth--;
    if (in->has_storage_order) {
        refuse_at(in, start, "#pragma scalar_storage_order is not supported");
    }
    body->form = keyword == TOKEN_STRUCT ? C_STRUCT : C_UNION;
    body->scope = in->scope;
    body->packing = in->packing.most;
    advance_token(in);
    take_attributes(in, attributes);
    body->alignment = attributes->alignment;
    body->is_packed = attributes->is_packed;
    const c_layout *layout = in->failed ? NULL : c_lay_out(in->cx, body);
    return check_at(in, start, layout != NULL) ? layout : NULL;
}

static bool at_plain_name(c_reader *in) {
    const int after = in->token.kind == TOKEN_NAME ? peek_token(in, 1).kind : 0;
    return after == ';' || after == ',';
}

/* A header goes on past a struct that it cannot define, so the tag keeps the reason. */
static const c_type *leave_undefined(c_reader *in, const c_type *type, c_excerpt source) {
    if (type != NULL && in->problem != NULL && in->scope->is_header && c_layout_of(type) == NULL) {
        const c_declaration undefined = {
            .kind = DECLARED_TYPE,
            .name = type->name,
            .type = type,
            .source = source,
            .problem = c_phrase(in->cx, "could not be laid out: %s", in->problem)};
        if (undefined.problem == NULL || scope_declare(in->cx, in->scope, &undefined) == NULL) {
            in->problem = NULL;
        }
    }
    return NULL;
}

const c_type *read_struct(c_reader *in, bool in_typedef, bool *is_transparent) {
    const c_token keyword = in->token;
    c_attributes attributes = {0};
    advance_token(in);
    take_attributes(in, &attributes);
    const c_token tag = in->token;
    const bool is_tagged = accept_token(in, TOKEN_NAME);
    if (is_tagged && in->token.kind != '{') {
        return mentioned_type(in, keyword.kind, &tag);
    }
    const c_type *type = is_tagged ? type_to_define(in, keyword.kind, &tag) : NULL;
    in->is_declaring |= is_tagged;
    const c_layout *layout = read_body(in, keyword.kind, &attributes);
    if (layout == NULL) {
        return leave_undefined(in, type, excerpt_from(in, keyword.start, tag.start));
    }
    *is_transparent = attributes.is_transparent;
    if (!is_tagged && !(in_typedef && at_plain_name(in))) {
        return checked_type(in, tag.start, make_anonymous_c_type(in->cx, layout));
    }
    type = is_tagged ? type : typedef_to_define(in, keyword.kind);
    in->met_definition = true;
    const c_excerpt source = excerpt_from(in, keyword.start, tag.start);
    return type != NULL
               ? checked_type(in, tag.start,
                              scope_define_members(in->cx, in->scope, type, layout, source))
               : NULL;
}
