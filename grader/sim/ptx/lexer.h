/* PTX text as tokens, and the constant expressions made of them. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef enum {
    TOKEN_END,
    TOKEN_NAME,      /* ld.global.f32, %tid.x, $L__BB0_1 */
    TOKEN_DIRECTIVE, /* .reg */
    TOKEN_NUMBER,
    TOKEN_STRING, /* without its quotes */
    TOKEN_MARK,   /* any other one character */
} TokenKind;

typedef struct {
    TokenKind kind;
    const char *text;
    size_t length;
} Token;

typedef struct {
    Token token; /* the next one to be taken */
    const char *rest, *end;
} Lexer;

typedef struct {
    enum { NUMBER_INTEGER, NUMBER_F32, NUMBER_F64 } kind;
    uint64_t bits;
} Number;

Lexer lexer_start(const char *text, size_t length);
Token lexer_take(Lexer *lexer);

bool token_is(Token token, const char *text);
char *token_copy(Token token); /* free it with g_free */
bool lexer_at(const Lexer *lexer, char mark);

/* Each takes the next token only when it is the one given. */
bool lexer_accept(Lexer *lexer, char mark);
bool lexer_accept_word(Lexer *lexer, const char *word);

/* Takes everything up to and including the next such mark. False when the text ends first. */
bool lexer_skip_past(Lexer *lexer, char mark);

/* The same for the brace that closes one already taken. */
bool lexer_skip_braces(Lexer *lexer);

/* Each is false when what follows is not one. */
bool lexer_number(Lexer *lexer, Number *number); /* a constant expression */
bool lexer_count(Lexer *lexer, uint32_t *count); /* one whole number below 2^31 */

/* As a value of a float type of this many bytes; for any other size, the bits as written. */
uint64_t number_as_float(Number number, unsigned size);
