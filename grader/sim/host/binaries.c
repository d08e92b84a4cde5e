/* Only the files themselves are read: the C library's separate debug files would bring its lines
 * into findings. They stay open until the process ends. */
#include "sim/host/binaries.h"

#include <dlfcn.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <glib.h>
#include <link.h>
#include <sys/auxv.h>
#include <unistd.h>

/* Some, such as conda's libstdc++, come with lines of their own, which are not the user's. */
#define INSTALLED_LIBRARY "*/lib*/lib*.so.[0-9]*"

static const struct link_map *object_at(uintptr_t address)
{
    Dl_info info;
    struct link_map *object = NULL;

    return dladdr1((void *)address, &info, (void **)&object, RTLD_DL_LINKMAP) ? object : NULL;
}

static int open_object(const struct link_map *object)
{
    if (object->l_name[0])
        return open(object->l_name, O_RDONLY | O_CLOEXEC);

    int file = open("/proc/self/exe", O_RDONLY | O_CLOEXEC);

    return file >= 0 ? file : open((const char *)getauxval(AT_EXECFN), O_RDONLY | O_CLOEXEC);
}

static Binary *binary_open(const struct link_map *object)
{
    Binary *binary = g_new0(Binary, 1);
    int file = open_object(object);

    binary->bias = object->l_addr;
    if (file < 0)
        return binary;
    elf_version(EV_CURRENT);
    binary->elf = elf_begin(file, ELF_C_READ_MMAP, NULL);
    if (binary->elf) {
        if (fnmatch(INSTALLED_LIBRARY, object->l_name, 0) != 0)
            binary->dwarf = dwarf_begin_elf(binary->elf, DWARF_C_READ, NULL);
        elf_cntl(binary->elf, ELF_C_FDDONE);
    }
    close(file);
    return binary;
}

const Binary *binary_at(uintptr_t address)
{
    static GHashTable *opened;
    const struct link_map *object = object_at(address);

    if (!object || object == object_at((uintptr_t)binary_at))
        return NULL;
    opened = opened ?: g_hash_table_new(NULL, NULL);

    Binary *binary = g_hash_table_lookup(opened, object);

    if (!binary)
        g_hash_table_insert(opened, (gpointer)object, binary = binary_open(object));
    return binary->elf ? binary : NULL;
}
