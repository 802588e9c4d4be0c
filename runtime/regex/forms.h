/* The syntax of SREs, the S-expressions in which SRFI 115 writes regular expressions. */
#ifndef RUNTIME_REGEX_FORMS_H
#define RUNTIME_REGEX_FORMS_H

#include "runtime/regex/parser.h"

/* The tree for an SRE, or NULL with the condition stored. */
sre_node *parse_sre(sre_parser *self, value sre);

#endif
