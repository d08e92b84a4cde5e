/* The reader of fat binaries, on sound ones and on damaged ones. */
#include "sim/runtime/fatbin.h"
#include "support/fuzz.h"
#include "support/suite.h"

#include <elf.h>
#include <zstd.h>

enum { PLAIN = 0, LZ4 = 0x2000, ZSTD = 0x8000, ENTRY_BYTES = 64 };

static const char TEXT[] = "abababababababababababababab-end.";

/* TEXT as LZ4: two literals and a copy of 26, which needs a length byte; then the last five. */
static const uint8_t TEXT_LZ4[] = {0x2f, 'a', 'b', 2, 0, 7, 0x50, '-', 'e', 'n', 'd', '.'};

static void put(GByteArray *bytes, size_t at, uint64_t value, size_t size)
{
    memcpy(bytes->data + at, &value, size);
}

static size_t append_zeros(GByteArray *bytes, size_t size)
{
    size_t at = bytes->len;

    memset(g_byte_array_set_size(bytes, at + size)->data + at, 0, size);
    return at;
}

static void add_entry(GByteArray *fatbin, FatbinKind kind, int arch, int flags, const void *image,
                      size_t size)
{
    size_t padded = (size + 7) / 8 * 8, at = append_zeros(fatbin, ENTRY_BYTES + padded);

    put(fatbin, at, kind, 2);
    put(fatbin, at + 4, ENTRY_BYTES, 4);
    put(fatbin, at + 8, padded, 8);
    put(fatbin, at + 16, size, 4);
    put(fatbin, at + 28, arch, 4);
    put(fatbin, at + 40, flags, 8);
    put(fatbin, at + 56, strlen(TEXT), 8);
    memcpy(fatbin->data + at + ENTRY_BYTES, image, size);
    put(fatbin, 8, fatbin->len - FATBIN_HEADER_BYTES, 8);
}

static GByteArray *sample_fatbin(void)
{
    GByteArray *fatbin = g_byte_array_new();
    uint8_t frame[128];

    put(fatbin, append_zeros(fatbin, FATBIN_HEADER_BYTES), 0x00100001ba55ed50, 8);
    add_entry(fatbin, FATBIN_PTX, 70, PLAIN, TEXT, strlen(TEXT));
    add_entry(fatbin, FATBIN_PTX, 80, LZ4, TEXT_LZ4, sizeof TEXT_LZ4);
    add_entry(fatbin, FATBIN_PTX, 90, ZSTD, frame,
              ZSTD_compress(frame, sizeof frame, TEXT, strlen(TEXT), 1));
    add_entry(fatbin, FATBIN_PTX, 120, PLAIN, "newest", 6);
    return fatbin;
}

/* A cubin that says only that its kernel "k" uses 40 registers. */
typedef struct {
    Elf64_Ehdr header;
    Elf64_Shdr sections[4];
    Elf64_Sym symbols[2];
    uint32_t infos[8];
    char names[24];
} Cubin;

#define PART(field) .sh_offset = offsetof(Cubin, field), .sh_size = sizeof((Cubin *)0)->field

static const Cubin CUBIN = {
    .header = {.e_ident = {0x7f, 'E', 'L', 'F', ELFCLASS64, ELFDATA2LSB, EV_CURRENT},
               .e_version = EV_CURRENT,
               .e_shoff = offsetof(Cubin, sections),
               .e_shentsize = sizeof(Elf64_Shdr),
               .e_shnum = 4,
               .e_shstrndx = 1},
    .sections = {{0},
                 {.sh_type = SHT_STRTAB, PART(names)},
                 {.sh_name = 3, .sh_type = SHT_SYMTAB, .sh_link = 1, PART(symbols)},
                 {.sh_name = 11, .sh_type = SHT_LOPROC, PART(infos)}},
    .symbols = {{0}, {.st_name = 1}},
    .infos = {0x00ff1b03, 0x00082f04, 1, 40, 0x00081104, 1, 176},
    .names = "\0k\0.symtab\0.nv.info",
};

START_TEST(test_each_packing_gives_the_text)
{
    g_autoptr(GByteArray) fatbin = sample_fatbin();
    g_autoptr(GBytes) image = fatbin_image(fatbin->data, fatbin->len, FATBIN_PTX, 70 + 10 * _i);

    ck_assert_uint_eq(fatbin_size(fatbin->data), fatbin->len);
    ck_assert_uint_ge(g_bytes_get_size(image), strlen(TEXT));
    ck_assert_mem_eq(g_bytes_get_data(image, NULL), TEXT, strlen(TEXT));
}
END_TEST

START_TEST(test_the_nearest_architecture_of_the_kind_is_chosen)
{
    g_autoptr(GByteArray) fatbin = sample_fatbin();
    g_autoptr(GBytes) image = fatbin_image(fatbin->data, fatbin->len, FATBIN_PTX, 110);

    ck_assert_str_eq(g_bytes_get_data(image, NULL), "newest");
    ck_assert_ptr_null(fatbin_image(fatbin->data, fatbin->len, FATBIN_CUBIN, 80));
    ck_assert_ptr_null(fatbin_image(fatbin->data, fatbin->len - 1, FATBIN_PTX, 80));
}
END_TEST

START_TEST(test_registers_come_from_the_cubin)
{
    g_autoptr(GBytes) cubin = g_bytes_new(&CUBIN, sizeof CUBIN);

    ck_assert_int_eq(cubin_thread_needs(cubin, "k").registers, 40);
    ck_assert_uint_eq(cubin_thread_needs(cubin, "k").frame_bytes, 176);
    ck_assert_int_eq(cubin_thread_needs(cubin, "other").registers, 0);
}
END_TEST

/* An exact copy on the heap, so that a sanitizer sees any read past it. */
static GBytes *damage(GRand *random, const void *sound, size_t size)
{
    static const uint8_t extremes[] = {0, 1, 0x7f, 0x80, 0xff};
    size_t kept =
        g_rand_int_range(random, 0, 8) ? size : (size_t)g_rand_int_range(random, 1, (int)size);
    uint8_t *copy = g_memdup2(sound, kept);

    for (int changes = g_rand_int_range(random, 1, 5); changes > 0; changes--)
        copy[g_rand_int(random) % kept] = g_rand_boolean(random)
                                              ? g_rand_int(random)
                                              : extremes[g_rand_int(random) % sizeof extremes];
    return g_bytes_new_take(copy, kept);
}

START_TEST(test_any_bytes_are_survived)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    g_autoptr(GByteArray) sound = sample_fatbin();
    int images = 0, counts = 0, tries = 20000;

    for (int i = 0; i < tries; i++) {
        g_autoptr(GBytes) fatbin = damage(random, sound->data, sound->len);
        g_autoptr(GBytes) cubin = damage(random, &CUBIN, sizeof CUBIN);
        g_autoptr(GBytes) image = fatbin_image(
            g_bytes_get_data(fatbin, NULL), g_bytes_get_size(fatbin), FATBIN_PTX, 70 + i % 3 * 10);

        images += image != NULL;
        counts += cubin_thread_needs(cubin, "k").registers != 0;
    }
    /* The damage was neither always harmless nor always caught at the door. */
    ck_assert(images > tries / 10 && images < tries && counts > tries / 10 && counts < tries);
}
END_TEST

START_TEST(test_the_fuzzer_s_corpus_does_no_harm)
{
    ck_assert_uint_gt(fuzz_replay("tests/sim/runtime/corpus"), 0);
}
END_TEST

void suite_add_tests(TCase *tests)
{
    tcase_add_test(tests, test_the_fuzzer_s_corpus_does_no_harm);
    tcase_add_loop_test(tests, test_each_packing_gives_the_text, 0, 3);
    tcase_add_test(tests, test_the_nearest_architecture_of_the_kind_is_chosen);
    tcase_add_test(tests, test_registers_come_from_the_cubin);
    tcase_add_test(tests, test_any_bytes_are_survived);
}
