/* A fat binary is a header and a row of entries, each a header and an image. NVIDIA does not
 * document it: the fields below are as nvcc 12 and 13 write them. */
#include "sim/runtime/fatbin.h"

#include <gelf.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <zstd.h>

#define FATBIN_MAGIC 0xba55ed50u

enum { FLAG_LZ4 = 0x2000, FLAG_ZSTD = 0x8000, LARGEST_IMAGE = 256 << 20 };

typedef struct {
    uint32_t magic;
    uint16_t version, header_size;
    uint64_t entries_size;
} Header;

typedef struct {
    uint16_t kind, version;
    uint32_t header_size;
    uint64_t padded_size;
    uint32_t compressed_size, options_offset, image_version, arch, name_offset, name_size;
    uint64_t flags, reserved, plain_size;
} Entry;

typedef struct {
    const uint8_t *at, *end;
} Reader;

static size_t left(Reader reader)
{
    return (size_t)(reader.end - reader.at);
}

size_t fatbin_size(const uint8_t header[FATBIN_HEADER_BYTES])
{
    Header fields;

    memcpy(&fields, header, sizeof fields);
    if (fields.magic != FATBIN_MAGIC || fields.header_size != sizeof fields ||
        fields.entries_size > UINT32_MAX)
        return 0;
    return sizeof fields + fields.entries_size;
}

/* An LZ4 length is four bits; 15 means that bytes follow, up to and with the first below 255. */
static size_t lz4_length(Reader *in, size_t length)
{
    for (bool more = length == 15; more && left(*in) > 0; in->at++) {
        length += *in->at;
        more = *in->at == 255;
    }
    return length;
}

/* An LZ4 block alternates literal bytes with copies of earlier output. */
static bool lz4_decode(Reader in, uint8_t *out, size_t size)
{
    size_t done = 0;

    while (left(in) > 0) {
        uint8_t token = *in.at++;
        size_t literals = lz4_length(&in, token >> 4);

        if (literals > left(in) || literals > size - done)
            return false;
        memcpy(out + done, in.at, literals);
        in.at += literals;
        done += literals;
        if (done == size || left(in) < 2)
            break;

        size_t distance = in.at[0] | (size_t)in.at[1] << 8;

        in.at += 2;

        size_t length = lz4_length(&in, token & 15) + 4;

        if (distance == 0 || distance > done || length > size - done)
            return false;
        for (; length > 0; length--, done++)
            out[done] = out[done - distance];
    }
    return done == size;
}

static GBytes *unpack(const Entry *entry, const uint8_t *image)
{
    if (!(entry->flags & (FLAG_LZ4 | FLAG_ZSTD)))
        return g_bytes_new(image, entry->padded_size);
    if (entry->compressed_size > entry->padded_size || entry->plain_size == 0 ||
        entry->plain_size > LARGEST_IMAGE)
        return NULL;

    size_t size = entry->plain_size;
    g_autofree uint8_t *plain = g_malloc(size);
    bool ok = entry->flags & FLAG_ZSTD
                  ? ZSTD_decompress(plain, size, image, entry->compressed_size) == size
                  : lz4_decode((Reader){image, image + entry->compressed_size}, plain, size);

    return ok ? g_bytes_new_take(g_steal_pointer(&plain), size) : NULL;
}

GBytes *fatbin_image(const uint8_t *fatbin, size_t size, FatbinKind kind, unsigned arch)
{
    size_t whole = size >= FATBIN_HEADER_BYTES ? fatbin_size(fatbin) : 0;

    if (whole == 0 || whole > size)
        return NULL;

    Reader in = {fatbin + FATBIN_HEADER_BYTES, fatbin + whole};
    const uint8_t *best_image = NULL;
    Entry entry, best = {0};

    while (left(in) >= sizeof entry) {
        memcpy(&entry, in.at, sizeof entry);
        if (entry.header_size < sizeof entry || entry.header_size > left(in) ||
            entry.padded_size > left(in) - entry.header_size)
            break;
        if (entry.kind == kind && (!best_image || llabs((long long)entry.arch - arch) <
                                                      llabs((long long)best.arch - arch))) {
            best = entry;
            best_image = in.at + entry.header_size;
        }
        in.at += entry.header_size + entry.padded_size;
    }
    return best_image ? unpack(&best, best_image) : NULL;
}

/* A cubin's .nv.info section is a row of these. One of the sized format has that many more bytes.
 */
typedef struct {
    uint8_t format, attribute;
    uint16_t size;
} Info;

enum { INFO_SIZED = 4, INFO_FRAME_BYTES = 0x11, INFO_REGISTERS = 0x2f };

static Elf_Scn *section_named(Elf *elf, const char *name, GElf_Shdr *header)
{
    size_t names;

    if (elf_getshdrstrndx(elf, &names) != 0)
        return NULL;
    for (Elf_Scn *section = NULL; (section = elf_nextscn(elf, section));)
        if (gelf_getshdr(section, header) &&
            g_strcmp0(elf_strptr(elf, names, header->sh_name), name) == 0)
            return section;
    return NULL;
}

static uint32_t find_info(Elf *elf, const char *kernel, uint8_t attribute)
{
    GElf_Shdr header;
    Elf_Data *infos = elf_rawdata(section_named(elf, ".nv.info", &header), NULL);
    Elf_Data *symbols = elf_getdata(section_named(elf, ".symtab", &header), NULL);

    if (!infos || !infos->d_buf || !symbols || !symbols->d_buf)
        return 0;

    Reader in = {infos->d_buf, (const uint8_t *)infos->d_buf + infos->d_size};
    struct {
        Info info;
        uint32_t symbol, value;
    } item;

    while (left(in) >= sizeof item) {
        GElf_Sym symbol;

        memcpy(&item, in.at, sizeof item);
        if (item.info.attribute == attribute && gelf_getsym(symbols, (int)item.symbol, &symbol) &&
            g_strcmp0(elf_strptr(elf, header.sh_link, symbol.st_name), kernel) == 0)
            return item.value;
        in.at +=
            MIN(left(in), sizeof(Info) + (item.info.format == INFO_SIZED ? item.info.size : 0));
    }
    return 0;
}

ThreadNeeds cubin_thread_needs(GBytes *cubin, const char *kernel)
{
    size_t size;
    char *image = (char *)g_bytes_get_data(cubin, &size);

    elf_version(EV_CURRENT);

    Elf *elf = image ? elf_memory(image, size) : NULL;
    uint32_t registers = elf ? find_info(elf, kernel, INFO_REGISTERS) : 0;
    ThreadNeeds needs = {(int)MIN(registers, 255),
                         elf ? find_info(elf, kernel, INFO_FRAME_BYTES) : 0};

    elf_end(elf);
    return needs;
}
