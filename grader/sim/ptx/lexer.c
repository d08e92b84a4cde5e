/* PTX text as tokens, and the constant expressions made of them. */
#include "sim/ptx/lexer.h"

#include <glib.h>
#include <string.h>

enum { MAX_NESTING = 32 };

static bool is_word_char(char c)
{
    return g_ascii_isalnum(c) || c == '_' || c == '$';
}

static const char *after(const char *from, const char *end, const char *closer)
{
    const char *found = memmem(from, (size_t)(end - from), closer, strlen(closer));
    return found ? found + strlen(closer) : end;
}

static const char *skip_blanks(const char *p, const char *end)
{
    while (p < end) {
        if (g_ascii_isspace(*p) || *p == '\0')
            p++;
        else if (*p == '/' && p + 1 < end && (p[1] == '/' || p[1] == '*'))
            p = after(p + 2, end, p[1] == '/' ? "\n" : "*/");
        else
            break;
    }
    return p;
}

/* A name runs on through dots and "::", so that an opcode comes with its modifiers. */
static const char *name_end(const char *p, const char *end)
{
    while (p < end) {
        if (is_word_char(*p) || *p == '.')
            p++;
        else if (*p == ':' && p + 1 < end && p[1] == ':')
            p += 2;
        else
            break;
    }
    return p;
}

static const char *number_end(const char *start, const char *end)
{
    const char *p = name_end(start, end);
    bool decimal = p - start < 2 || !strchr("xXfFdD", start[1]);

    if (decimal && p < end && g_ascii_tolower(p[-1]) == 'e' && (*p == '+' || *p == '-'))
        p = name_end(p + 1, end);
    return p;
}

Token lexer_take(Lexer *lexer)
{
    Token taken = lexer->token;
    const char *end = lexer->end, *start = skip_blanks(lexer->rest, end), *p = start;
    TokenKind kind = TOKEN_MARK;

    if (p == end) {
        kind = TOKEN_END;
    } else if (g_ascii_isdigit(*p)) {
        kind = TOKEN_NUMBER;
        p = number_end(p, end);
    } else if (is_word_char(*p) || *p == '%') {
        kind = TOKEN_NAME;
        p = name_end(p + 1, end);
    } else if (*p == '.') {
        kind = TOKEN_DIRECTIVE;
        for (p++; p < end && is_word_char(*p);)
            p++;
    } else if (*p == '"') {
        kind = TOKEN_STRING;
        for (start = ++p; p < end && *p != '"';)
            p += *p == '\\' && p + 1 < end ? 2 : 1;
    } else {
        p++;
    }
    lexer->token = (Token){kind, start, (size_t)(p - start)};
    lexer->rest = p + (kind == TOKEN_STRING && p < end);
    return taken;
}

Lexer lexer_start(const char *text, size_t length)
{
    Lexer lexer = {.rest = text, .end = text + length};

    lexer_take(&lexer);
    return lexer;
}

bool token_is(Token token, const char *text)
{
    return token.length == strlen(text) && memcmp(token.text, text, token.length) == 0;
}

char *token_copy(Token token)
{
    return g_strndup(token.text, token.length);
}

bool lexer_at(const Lexer *lexer, char mark)
{
    return lexer->token.kind == TOKEN_MARK && lexer->token.text[0] == mark;
}

bool lexer_accept(Lexer *lexer, char mark)
{
    bool found = lexer_at(lexer, mark);

    if (found)
        lexer_take(lexer);
    return found;
}

bool lexer_accept_word(Lexer *lexer, const char *word)
{
    bool found = lexer->token.kind != TOKEN_STRING && token_is(lexer->token, word);

    if (found)
        lexer_take(lexer);
    return found;
}

bool lexer_skip_past(Lexer *lexer, char mark)
{
    while (lexer->token.kind != TOKEN_END && !lexer_at(lexer, mark))
        lexer_take(lexer);
    return lexer_accept(lexer, mark);
}

bool lexer_skip_braces(Lexer *lexer)
{
    for (size_t depth = 1; depth > 0; lexer_take(lexer)) {
        if (lexer->token.kind == TOKEN_END)
            return false;
        depth += lexer_at(lexer, '{');
        depth -= lexer_at(lexer, '}');
    }
    return true;
}

static bool parse_literal(Lexer *lexer, Number *number)
{
    char text[72], *rest = NULL;
    Token token = lexer->token;

    if (token.kind != TOKEN_NUMBER || token.length >= sizeof text)
        return false;
    lexer_take(lexer);
    memcpy(text, token.text, token.length);
    text[token.length] = '\0';

    int prefix = text[0] == '0' ? g_ascii_tolower(text[1]) : 0;
    if (prefix == 'f' || prefix == 'd') {
        *number = (Number){prefix == 'f' ? NUMBER_F32 : NUMBER_F64,
                           g_ascii_strtoull(text + 2, &rest, 16)};
    } else if (prefix == 'b') {
        *number = (Number){NUMBER_INTEGER, g_ascii_strtoull(text + 2, &rest, 2)};
    } else if (prefix != 'x' && strpbrk(text, ".eE")) {
        double value = g_ascii_strtod(text, &rest);
        number->kind = NUMBER_F64;
        memcpy(&number->bits, &value, sizeof value);
    } else {
        *number = (Number){NUMBER_INTEGER, g_ascii_strtoull(text, &rest, 0)};
    }
    return rest[*rest == 'U'] == '\0';
}

static bool parse_expression(Lexer *lexer, Number *number, int lowest, int depth);

/* unary = ("-" | "+" | "~") unary | "(" expression ")" | "WARP_SZ" | literal */
static bool parse_unary(Lexer *lexer, Number *number, int depth)
{
    if (depth > MAX_NESTING)
        return false;
    if (lexer_accept(lexer, '('))
        return parse_expression(lexer, number, 1, depth + 1) && lexer_accept(lexer, ')');
    if (lexer_accept_word(lexer, "WARP_SZ")) {
        *number = (Number){NUMBER_INTEGER, 32};
        return true;
    }
    if (!lexer_at(lexer, '-') && !lexer_at(lexer, '+') && !lexer_at(lexer, '~'))
        return parse_literal(lexer, number);

    char sign = lexer_take(lexer).text[0];
    if (!parse_unary(lexer, number, depth + 1))
        return false;
    if (sign == '~')
        number->bits = ~number->bits;
    else if (sign == '-' && number->kind == NUMBER_INTEGER)
        number->bits = -number->bits;
    else if (sign == '-')
        number->bits ^= 1ULL << (number->kind == NUMBER_F32 ? 31 : 63);
    return true;
}

/* How tightly the next token binds as a binary operator; 0 when it is none. */
static int precedence(const Lexer *lexer)
{
    static const char *const LEVELS[] = {"|", "^", "&", "<>", "+-", "*/"};

    for (size_t i = 0; lexer->token.kind == TOKEN_MARK && i < G_N_ELEMENTS(LEVELS); i++)
        if (strchr(LEVELS[i], lexer->token.text[0]))
            return (int)i + 1;
    return 0;
}

static uint64_t combine(char sign, uint64_t a, uint64_t b)
{
    switch (sign) {
    case '|':
        return a | b;
    case '^':
        return a ^ b;
    case '&':
        return a & b;
    case '<':
        return a << (b & 63);
    case '>':
        return a >> (b & 63);
    case '+':
        return a + b;
    case '-':
        return a - b;
    case '*':
        return a * b;
    default:
        return b ? a / b : 0;
    }
}

/* expression = unary { operator unary } */
static bool parse_expression(Lexer *lexer, Number *number, int lowest, int depth)
{
    if (!parse_unary(lexer, number, depth))
        return false;
    for (int level; (level = precedence(lexer)) >= lowest;) {
        char sign = lexer_take(lexer).text[0];
        Number right;

        if ((sign == '<' || sign == '>') && !lexer_accept(lexer, sign))
            return false;
        if (!parse_expression(lexer, &right, level + 1, depth + 1) ||
            number->kind != NUMBER_INTEGER || right.kind != NUMBER_INTEGER)
            return false;
        number->bits = combine(sign, number->bits, right.bits);
    }
    return true;
}

bool lexer_number(Lexer *lexer, Number *number)
{
    return parse_expression(lexer, number, 1, 0);
}

bool lexer_count(Lexer *lexer, uint32_t *count)
{
    Number number;

    if (!parse_literal(lexer, &number) || number.kind != NUMBER_INTEGER || number.bits > INT32_MAX)
        return false;
    *count = (uint32_t)number.bits;
    return true;
}

uint64_t number_as_float(Number number, unsigned size)
{
    union {
        uint64_t bits;
        double f64;
        float f32;
    } from = {number.bits}, to = {0};

    if (size != (number.kind == NUMBER_F32 ? 8 : 4) && (number.kind != NUMBER_INTEGER || size != 8))
        return number.bits;

    double value = number.kind == NUMBER_F64   ? from.f64
                   : number.kind == NUMBER_F32 ? from.f32
                                               : (double)(int64_t)number.bits;
    if (size == 4)
        to.f32 = (float)value;
    else
        to.f64 = value;
    return to.bits;
}
