/* A variable's declaration and its initialiser. */
#include "sim/ptx/module.h"
#include "sim/ptx/spelling.h"

static const size_t MAX_VARIABLE_BYTES = (size_t)1 << 36;

void ptx_variable_free(PtxVariable *variable)
{
    if (!variable)
        return;
    for (guint i = 0; variable->addresses && i < variable->addresses->len; i++)
        g_free(g_array_index(variable->addresses, PtxAddressUse, i).symbol);
    g_clear_pointer(&variable->addresses, g_array_unref);
    g_clear_pointer(&variable->initial, g_byte_array_unref);
    g_free(variable->name);
    g_free(variable);
}

/* attributes = { ".align" count | ".attribute" "(" ... ")" | ".v2" | ".v4" | type | ".ptr" ... } */
static bool parse_attributes(Lexer *lexer, PtxVariable *variable, PtxType *type)
{
    bool of_pointee = false; /* what follows .ptr describes the memory pointed at */
    uint32_t alignment = 0, ignored = 0;

    while (lexer->token.kind == TOKEN_DIRECTIVE) {
        Token word = lexer_take(lexer);

        if (token_is(word, ".align")) {
            if (!lexer_count(lexer, of_pointee ? &ignored : &alignment))
                return false;
        } else if (token_is(word, ".attribute")) {
            variable->managed = lexer_accept(lexer, '(') && lexer_accept_word(lexer, ".managed");
            lexer_skip_past(lexer, ')');
        } else if (token_is(word, ".v2") || token_is(word, ".v4")) {
            variable->size = (size_t)(word.text[2] - '0');
        } else if (spelling_type(word)) {
            *type = spelling_type(word);
        }
        of_pointee |= token_is(word, ".ptr");
    }
    variable->size *= type_size(*type);
    variable->alignment = alignment ? alignment : (uint32_t)variable->size;
    return variable->alignment <= 1 << 16 && !(variable->alignment & (variable->alignment - 1));
}

/* dimensions = { "[" [count] "]" } */
static bool parse_dimensions(Lexer *lexer, PtxVariable *variable)
{
    while (lexer_accept(lexer, '[')) {
        Number count = {0};

        if (!lexer_at(lexer, ']') && !lexer_number(lexer, &count))
            return false;
        if (__builtin_mul_overflow(variable->size, count.bits, &variable->size) ||
            variable->size > MAX_VARIABLE_BYTES || !lexer_accept(lexer, ']'))
            return false;
    }
    return true;
}

/* address = (name | "generic" "(" name ")") ["+" number] */
static bool parse_address(Lexer *lexer, PtxVariable *variable, unsigned size, unsigned shift)
{
    Token name = lexer_take(lexer);
    Number addend = {0};

    if (token_is(name, "generic") && lexer_accept(lexer, '(')) {
        name = lexer_take(lexer);
        lexer_accept(lexer, ')');
    }
    if (name.kind != TOKEN_NAME || (lexer_at(lexer, '+') && !lexer_number(lexer, &addend)))
        return false;

    PtxAddressUse use = {variable->initial->len, size, shift, token_copy(name), addend.bits};
    g_array_append_val(variable->addresses, use);
    return true;
}

/* element = address | number | mask "(" address ")" */
static bool parse_element(Lexer *lexer, PtxVariable *variable, PtxType type)
{
    unsigned size = type_size(type);
    Number number = {0};

    if (lexer->token.kind == TOKEN_NAME) {
        if (!parse_address(lexer, variable, size, 0))
            return false;
    } else if (!lexer_number(lexer, &number)) {
        return false;
    } else if (number.bits && lexer_accept(lexer, '(')) {
        if (!parse_address(lexer, variable, 1, (unsigned)__builtin_ctzll(number.bits)) ||
            !lexer_accept(lexer, ')'))
            return false;
    }

    uint64_t bits = number_as_float(number, type >= TYPE_F32 ? size : 0);
    g_byte_array_append(variable->initial, (const guint8 *)&bits, size);
    return true;
}

/* Braces only group, so the elements are read as one flat list. */
static bool parse_initialiser(Lexer *lexer, PtxVariable *variable, PtxType type)
{
    variable->initial = g_byte_array_new();
    variable->addresses = g_array_new(FALSE, FALSE, sizeof(PtxAddressUse));
    while (!lexer_at(lexer, ';')) {
        if (!lexer_accept(lexer, '{') && !lexer_accept(lexer, '}') && !lexer_accept(lexer, ',') &&
            !parse_element(lexer, variable, type))
            return false;
    }
    if (variable->size == 0)
        variable->size = variable->initial->len;
    return variable->initial->len <= variable->size;
}

PtxVariable *ptx_variable_read(Lexer *lexer, Space space)
{
    PtxVariable *variable = g_new0(PtxVariable, 1);
    PtxType type = TYPE_B64; /* an opaque one, such as .texref, is a handle */

    variable->space = space;
    variable->size = 1;
    if (parse_attributes(lexer, variable, &type) && lexer->token.kind == TOKEN_NAME) {
        variable->name = token_copy(lexer_take(lexer));
        if (parse_dimensions(lexer, variable) &&
            (!lexer_accept(lexer, '=') || parse_initialiser(lexer, variable, type)))
            return variable;
    }
    ptx_variable_free(variable);
    return NULL;
}
