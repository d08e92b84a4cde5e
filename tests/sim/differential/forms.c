/* Expands forms.def. */
#include "cases.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
    const char *pattern, *letters;
    bool anywhere;
    int near_bits;
} Row;

static const Row ROWS[] = {
#define ANYWHERE(pattern, letters) {pattern, letters, true, 0},
#define ALONE(pattern, letters) {pattern, letters, false, 0},
#define NEAR(bits, pattern, letters) {pattern, letters, false, bits},
#include "forms.def"
};

/* The class of the first or second type in the spelling. */
static Class spelt_class(const char *text, unsigned which)
{
    static const struct {
        const char *names;
        Class class;
    } TYPES[] = {
        {" pred ", CLASS_PRED},
        {" s8 u8 b16 s16 u16 ", CLASS_16},
        {" b32 s32 u32 tf32 ", CLASS_32},
        {" b64 s64 u64 ", CLASS_64},
        {" f16 ", CLASS_F16},
        {" f32 ", CLASS_F32},
        {" f64 ", CLASS_F64},
        {" f16x2 ", CLASS_F16X2},
        {" bf16 ", CLASS_BF16},
        {" bf16x2 ", CLASS_BF16X2},
    };

    for (text += strcspn(text, ". "); *text == '.'; text += strcspn(text, ". ")) {
        char word[32];

        text++;
        snprintf(word, sizeof word, " %.*s ", (int)strcspn(text, ". "), text);
        for (size_t i = 0; i < sizeof TYPES / sizeof *TYPES; i++)
            if (strstr(TYPES[i].names, word) && which-- == 0)
                return TYPES[i].class;
    }
    abort();
}

static Class class_of(char letter, const char *text)
{
    static const Class FIXED[] = {CLASS_PRED,  CLASS_32,       CLASS_64,
                                  CLASS_COUNT, CLASS_SELECTOR, CLASS_ANGLE};
    static const char LETTERS[] = "prdnma";

    if (strchr(LETTERS, letter))
        return FIXED[strchr(LETTERS, letter) - LETTERS];
    return spelt_class(text, letter == 'S') + (letter == 'W');
}

static void add_form(Cases *cases, const Row *row, const char *text)
{
    Form form = {.anywhere = row->anywhere, .near_bits = row->near_bits};
    int length = snprintf(form.text, sizeof form.text, "%s", text);

    for (; row->letters[form.operand_count]; form.operand_count++) {
        unsigned i = form.operand_count;

        form.classes[i] = class_of(row->letters[i], text);
        if (row->letters[i] == 'z')
            form.never_zero = (int)i;
        if (!strchr(text, '$'))
            length += sprintf(form.text + length, "%s $%u", i ? "," : "", i);
    }

    Form *grown = realloc(cases->forms, (cases->form_count + 1) * sizeof form);
    if (!grown)
        abort();
    grown[cases->form_count++] = form;
    cases->forms = grown;
}

static void expand(Cases *cases, const Row *row, const char *text)
{
    const char *open = strchr(text, '<'), *close = open ? strchr(open, '>') : NULL;

    if (!close)
        add_form(cases, row, text);
    for (const char *choice = open; close && choice < close;) {
        char chosen[512];
        int length = (int)strcspn(++choice, "|>");

        snprintf(chosen, sizeof chosen, "%.*s%.*s%s", (int)(open - text), text, length, choice,
                 close + 1);
        expand(cases, row, chosen);
        choice += length;
    }
}

Cases cases_make(void)
{
    Cases cases = {0};

    for (size_t i = 0; i < sizeof ROWS / sizeof *ROWS; i++)
        expand(&cases, &ROWS[i], ROWS[i].pattern);
    cases.count = cases.form_count + PROGRAM_COUNT;
    return cases;
}

void form_write(FILE *out, const Form *form, char names[MAX_OPERANDS][16])
{
    for (const char *p = form->text; *p; p++) {
        if (*p != '$')
            fputc(*p, out);
        else if (*++p == 'm')
            fputs(strstr(form->text, ".shared") ? "%own_shared" : "%own_global", out);
        else
            fputs(names[*p - '0'], out);
    }
    fputs(";\n", out);
}
