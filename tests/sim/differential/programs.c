/* Random programs: instructions from forms.def inside branches, loops, jump tables and calls, with
 * local and shared memory, barriers, shuffles and atomics. Every result goes into a checksum. */
#include "cases.h"

enum { POOL = 4, MAX_DEPTH = 3, STATEMENTS = 14, WORD = 8 };

typedef struct {
    FILE *out;
    const Cases *cases;
    uint64_t state;
    unsigned labels;
} Writer;

static const char POOL_LETTERS[CLASS_POOLS + 1] = "phrdxfg";

Class program_input_class(unsigned input)
{
    return input / POOL % CLASS_POOLS;
}

static unsigned below(Writer *writer, unsigned limit)
{
    return (unsigned)(random_next(&writer->state) % limit);
}

/* A recursive function, which lanes enter to different depths. */
void program_write_helpers(FILE *out)
{
    fputs(".func (.param .b32 result) fold(.param .b32 value, .param .b32 depth)\n{\n"
          ".reg .pred %done; .reg .b32 %v, %n, %inner;\n"
          "ld.param.u32 %v, [value]; ld.param.u32 %n, [depth];\n"
          "setp.eq.u32 %done, %n, 0; @%done bra END;\n"
          "mad.lo.u32 %inner, %v, 5, %n; sub.u32 %n, %n, 1;\n"
          "{ .param .b32 a; .param .b32 b; .param .b32 c;\n"
          "st.param.b32 [a], %inner; st.param.b32 [b], %n;\n"
          "call (c), fold, (a, b); ld.param.b32 %inner, [c]; }\n"
          "mad.lo.u32 %v, %inner, 3, %v;\n"
          "END: st.param.b32 [result], %v; ret;\n}\n",
          out);
}

/* PTX does not say which NaN a result is, so all count alike. */
static void write_checksum(Writer *writer, Class class, const char *name)
{
    FILE *out = writer->out;
    unsigned bits = class_bits(class);

    if (class == CLASS_PRED)
        fprintf(out, "selp.u64 %%td, 1, 0, %s;\n", name);
    else
        fprintf(out, "cvt.u64.u%u %%td, %s;\n", bits, name);
    if (class >= CLASS_F16)
        fprintf(out, "setp.nan.f%u %%tp, %s, %s; @%%tp mov.u64 %%td, 1;\n", bits, name, name);
    fputs("mad.lo.u64 %sum, %sum, 1000003, %td;\n", out);
}

static void write_instruction(Writer *writer)
{
    const Form *form;
    char names[MAX_OPERANDS][16];

    do
        form = &writer->cases->forms[below(writer, writer->cases->form_count)];
    while (!form->anywhere);

    for (unsigned i = 0; i < form->operand_count; i++) {
        Class class = form->classes[i];
        unsigned which = below(writer, POOL);

        if (class < CLASS_POOLS) {
            sprintf(names[i], "%%%c%u", POOL_LETTERS[class], which);
        } else {
            sprintf(names[i], "%%n%u", i);
            fprintf(writer->out, "and.b32 %s, %%r%u, %u;\n", names[i], which,
                    class == CLASS_COUNT ? 63 : 0xffff);
        }
        if (i > 0 && (int)i == form->never_zero)
            fprintf(writer->out, "or.b%u %s, %s, 2;\n", class_bits(class), names[i], names[i]);
    }
    form_write(writer->out, form, names);
    write_checksum(writer, form->classes[0], names[0]);
}

static void write_statements(Writer *writer, unsigned depth, unsigned count);

static void write_if(Writer *writer, unsigned depth)
{
    unsigned label = writer->labels++, predicate = below(writer, POOL);

    if (depth == 0)
        fprintf(writer->out, "vote.sync.ballot.b32 %%mask, %%p%u, -1;\n", predicate);
    fprintf(writer->out, "@!%%p%u bra ELSE%u;\n", predicate, label);
    write_statements(writer, depth + 1, 2);
    if (depth == 0)
        fputs("redux.sync.xor.b32 %r0, %r1, %mask; and.b32 %t, %r2, 3;\n"
              "match.any.sync.b32 %r3, %t, %mask;\n",
              writer->out);
    fprintf(writer->out, "bra END%u;\nELSE%u:\n", label, label);
    write_statements(writer, depth + 1, below(writer, 3));
    fprintf(writer->out, "END%u:\n", label);
}

static void write_loop(Writer *writer, unsigned depth)
{
    unsigned label = writer->labels++;

    fprintf(writer->out, "and.b32 %%left%u, %%r%u, 3;\nLOOP%u:\n", depth, below(writer, POOL),
            label);
    write_statements(writer, depth + 1, 2);
    if (below(writer, 2))
        fprintf(writer->out, "@%%p%u bra END%u;\n", below(writer, POOL), label);
    write_statements(writer, depth + 1, 1);
    fprintf(
        writer->out,
        "sub.s32 %%left%u, %%left%u, 1; setp.ge.s32 %%tp, %%left%u, 0; @%%tp bra LOOP%u;\nEND%u:\n",
        depth, depth, depth, label, label);
}

static void write_switch(Writer *writer, unsigned depth)
{
    unsigned label = writer->labels++;

    fprintf(writer->out,
            "rem.u32 %%t, %%r%u, 3;\nTABLE%u: .branchtargets FIRST%u, SECOND%u, END%u;\n"
            "brx.idx %%t, TABLE%u;\nFIRST%u:\n",
            below(writer, POOL), label, label, label, label, label, label);
    write_statements(writer, depth + 1, 1);
    fprintf(writer->out, "SECOND%u:\n", label);
    write_statements(writer, depth + 1, 1);
    fprintf(writer->out, "END%u:\n", label);
}

/* Each of these mixes %r0 with %r1. The first four stay out of branches: three need the whole
 * block, and ptxas 13.0 crashes on a call that nothing reaches. */
static const char *const IDIOMS[] = {
    "{ .param .b32 a; .param .b32 b; .param .b32 c; and.b32 %t, %r1, 3;\n"
    "st.param.b32 [a], %r0; st.param.b32 [b], %t; call (c), fold, (a, b); ld.param.b32 %r0, [c]; "
    "}\n",
    "st.shared.v2.u32 [%own_shared], {%r0, %r2}; bar.sync 0; and.b32 %t, %r1, 255;\n"
    "mov.u32 %u, exchange; mad.lo.u32 %t, %t, 4, %u; ld.shared.u32 %r0, [%t]; bar.sync 0;\n",
    "shfl.sync.idx.b32 %r0, %r0, %r1, 31, -1;\n",
    "shfl.sync.down.b32 %r0|%p0, %r1, 3, 0x181f, -1;\n",
    "and.b32 %t, %r1, 15; mov.u64 %td, scratch; cvta.local.u64 %td, %td;\n"
    "mad.wide.u32 %td, %t, 2, %td; ld.s16 %r1, [%td]; st.u16 [%td], %r0;\n",
    "and.b32 %t, %r1, 7; ld.param.u64 %td, [out]; mad.wide.u32 %td, %t, 8, %td;\n"
    "red.add.u32 [%td+8192], %r0;\n",
    "@%p1 add.u32 %r0, %r0, %r1; @!%p2 ld.global.u32 %r1, [%in+65536];\n",
};

static void write_statements(Writer *writer, unsigned depth, unsigned count)
{
    while (count-- > 0) {
        unsigned choice = below(writer, 20), first_idiom = depth == 0 ? 0 : 4;

        if (choice < 2 && depth < MAX_DEPTH) {
            write_if(writer, depth);
        } else if (choice < 4 && depth < MAX_DEPTH) {
            write_loop(writer, depth);
        } else if (choice < 5 && depth < MAX_DEPTH) {
            write_switch(writer, depth);
        } else if (choice < 9) {
            fputs(IDIOMS[first_idiom + below(writer, sizeof IDIOMS / sizeof *IDIOMS - first_idiom)],
                  writer->out);
            write_checksum(writer, CLASS_32, "%r0");
        } else {
            write_instruction(writer);
        }
    }
}

void program_write_body(FILE *out, const Cases *cases, uint64_t seed)
{
    Writer writer = {out, cases, seed, 0};

    fputs(".reg .pred %p<4>; .reg .b16 %h<4>, %x<4>; .reg .b32 %r<4>, %f<4>, %n<5>, %left<3>, "
          "%mask;\n"
          ".reg .b64 %d<4>, %g<4>, %sum; .local .align 16 .b8 scratch[32];\n"
          "st.local.v4.u32 [scratch], {1, 2, 3, 4}; st.local.v4.u32 [scratch+16], {5, 6, 7, -8};\n"
          "mov.u64 %sum, 0;\n",
          out);
    for (unsigned k = 0; k < CLASS_POOLS * POOL; k++) {
        Class class = program_input_class(k);

        if (class == CLASS_PRED)
            fprintf(out, "ld.global.u32 %%t, [%%in+%u]; setp.ne.u32 %%p%u, %%t, 0;\n",
                    k * MAX_THREADS * WORD, k % POOL);
        else
            fprintf(out, "ld.global.b%u %%%c%u, [%%in+%u];\n", class_bits(class),
                    POOL_LETTERS[class], k % POOL, k * MAX_THREADS * WORD);
    }
    write_statements(&writer, 0, STATEMENTS);
    fputs("st.global.u64 [%out], %sum; @%p3 ret;\nbar.sync 0;\n", out);
    write_statements(&writer, 1, 2);
    fputs("st.global.u64 [%out], %sum;\n", out);
}
