/* The modules of the cases, their inputs, and their lines in the recording. */
#include "cases.h"

#include <inttypes.h>
#include <string.h>

enum { SPECIAL_PAIRS = 24 * 24, NEAR_THREADS = BLOCK_THREADS, WORD = 8 };

static const char PROLOGUE[] =
    ".reg .pred %tp; .reg .b16 %th, %uh; .reg .b32 %t, %u, %thread, %own_shared;\n"
    ".reg .b64 %td, %in, %out, %own_global;\n"
    ".shared .align 8 .b8 exchange[1024];\n"
    "mov.u32 %t, %ctaid.x; mov.u32 %u, %tid.x; mad.lo.u32 %thread, %t, 128, %u;\n"
    "mov.u32 %t, exchange; mad.lo.u32 %own_shared, %u, 8, %t;\n"
    "ld.param.u64 %in, [in]; cvta.to.global.u64 %in, %in; mad.wide.u32 %in, %thread, 8, %in;\n"
    "ld.param.u64 %out, [out]; cvta.to.global.u64 %out, %out;\n"
    "mad.wide.u32 %out, %thread, 8, %out; add.u64 %own_global, %out, 8192;\n";

static void write_operand(FILE *out, const Form *form, unsigned i, const char *name)
{
    unsigned bits = class_bits(form->classes[i]), offset = (i - 1) * MAX_THREADS * WORD;

    if (form->classes[i] == CLASS_PRED) {
        fprintf(out, ".reg .pred %s;\n", name);
        if (i > 0)
            fprintf(out, "ld.global.u32 %%t, [%%in+%u]; setp.ne.u32 %s, %%t, 0;\n", offset, name);
        return;
    }
    fprintf(out, ".reg .b%u %s;\n", bits, name);
    if (i > 0)
        fprintf(out, "ld.global.b%u %s, [%%in+%u];\n", bits, name, offset);
}

static void write_alone(FILE *out, const Form *form)
{
    char names[MAX_OPERANDS][16];
    bool has_memory = strstr(form->text, "$m");

    for (unsigned i = 0; i < form->operand_count; i++) {
        sprintf(names[i], "%%v%u", i);
        write_operand(out, form, i, names[i]);
    }
    if (has_memory)
        fputs("ld.global.u64 %td, [%in];\n"
              "st.shared.u64 [%own_shared], %td; st.global.u64 [%own_global], %td;\n",
              out);
    form_write(out, form, names);
    if (has_memory && strstr(form->text, ".shared"))
        fputs("ld.shared.u64 %td, [%own_shared]; st.global.u64 [%own_global], %td;\n", out);
    if (form->classes[0] == CLASS_PRED)
        fputs("selp.u32 %t, 1, 0, %v0; st.global.u32 [%out], %t;\n", out);
    else
        fprintf(out, "st.global.b%u [%%out], %%v0;\n", class_bits(form->classes[0]));
}

void cases_write_ptx(const Cases *cases, unsigned module, FILE *out)
{
    fputs(".version 8.0\n.target sm_80\n.address_size 64\n", out);
    program_write_helpers(out);
    for (unsigned i = module; i < cases->count; i += MODULES) {
        fprintf(out, ".visible .entry case_%u(.param .u64 in, .param .u64 out)\n{\n%s", i,
                PROLOGUE);
        if (i < cases->form_count)
            write_alone(out, &cases->forms[i]);
        else
            program_write_body(out, cases, i - cases->form_count);
        fputs("ret;\n}\n", out);
    }
}

unsigned case_threads(const Cases *cases, unsigned index)
{
    if (index >= cases->form_count)
        return 2 * BLOCK_THREADS;
    return cases->forms[index].near_bits ? NEAR_THREADS : MAX_THREADS;
}

/* The first threads get every pair of awkward values as their first two operands. */
static unsigned special_for(const Form *form, unsigned operand, unsigned thread, uint64_t *state)
{
    if (form->near_bits && operand == 1)
        return thread;
    if (!form->near_bits && thread < SPECIAL_PAIRS && operand == 1 && form->operand_count > 2)
        return thread / 24;
    if (!form->near_bits && thread < SPECIAL_PAIRS && operand == 2)
        return thread % 24;
    if (form->operand_count == 2 && thread < 2 * 32) /* A vote gets two warps that agree. */
        return form->classes[1] == CLASS_PRED ? thread / 32 * 2 : thread;
    return random_next(state) % 128;
}

void case_inputs(const Cases *cases, unsigned index, uint64_t *inputs)
{
    const Form *form = index < cases->form_count ? &cases->forms[index] : NULL;
    unsigned count = form ? form->operand_count - 1 : INPUTS;
    uint64_t state = form ? 0 : index - cases->form_count;

    for (unsigned k = 0; k < count; k++) {
        for (unsigned t = 0; t < case_threads(cases, index); t++) {
            uint64_t *value = &inputs[k * MAX_THREADS + t];

            if (!form) {
                *value = random_value(&state, program_input_class(k), random_next(&state) % 256);
                continue;
            }
            *value =
                random_value(&state, form->classes[k + 1], special_for(form, k + 1, t, &state));
            *value += (int)k + 1 == form->never_zero && *value == 0;
        }
    }
}

char *case_line(const Cases *cases, unsigned index, const uint64_t *results)
{
    const Form *form = index < cases->form_count ? &cases->forms[index] : NULL;
    char *line = NULL;
    size_t length = 0;
    FILE *out = open_memstream(&line, &length);
    uint64_t digest = 0;

    if (form)
        fprintf(out, "%s%s\t", form->text, form->never_zero ? ", not by zero" : "");
    else
        fprintf(out, "program %u\t", index - cases->form_count);
    for (unsigned i = 0; i < RESULTS * MAX_THREADS; i++) {
        digest ^= results[i];
        digest = random_next(&digest);
    }
    if (form && form->near_bits)
        for (unsigned t = 0; t < NEAR_THREADS; t++)
            fprintf(out, "%s%" PRIx64, t ? " " : "", results[t]);
    else
        fprintf(out, "%016" PRIx64, digest);
    fclose(out);
    return line;
}
