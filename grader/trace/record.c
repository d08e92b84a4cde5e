#include "trace/record.h"

#include "util/error.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

enum {
    RECORD_BYTES = 96 << 20,
    MAX_LINE_BYTES = 1 << 20,
    MAX_FINDINGS = 200,
    MAX_OPERATIONS = 20000,
    DETAILED_OPERATIONS = 1000, /* later ones lose their counters by line */
};

json_t *findings_first_error(const json_t *findings)
{
    size_t i;
    json_t *finding;

    json_array_foreach (findings, i, finding)
        if (!text_is(finding, "severity", "warning"))
            return finding;
    return NULL;
}

json_t *findings_twin(const json_t *findings, const json_t *finding)
{
    size_t i;
    json_t *other;

    json_array_foreach (findings, i, other)
        if (text_is(other, "kind", get_text(finding, "kind")) &&
            text_is(other, "file", get_text(finding, "file")) &&
            get_number(other, "line") == get_number(finding, "line"))
            return other;
    return NULL;
}

void findings_add_error(json_t *findings, const char *kind, const char *message, const char *hint)
{
    json_array_append_new(findings, json_pack("{ss ss ss si so ss si}", "kind", kind, "severity",
                                              "error", "file", "", "line", 0, "message",
                                              json_text(message), "hint", hint, "count", 1));
}

static void add_finding(Record *record, json_t *line)
{
    json_t *twin = findings_twin(record->findings, line);
    json_t *finding = json_object();

    set_text(finding, "kind", get_text(line, "kind"));
    set_text(finding, "severity", text_is(line, "severity", "warning") ? "warning" : "error");
    set_text(finding, "file", get_text(line, "file"));
    set_number(finding, "line", get_count(line, "line"));
    set_text(finding, "message", get_text(line, "message"));
    set_text(finding, "hint", get_text(line, "hint"));
    set_number(finding, "count", MAX(get_number(line, "count"), 1));
    if (twin)
        json_object_update(twin, finding);
    else if (json_array_size(record->findings) < MAX_FINDINGS)
        json_array_append(record->findings, finding);
    json_decref(finding);
}

static void add_capped(Record *record, json_t *list, json_t *line)
{
    if (json_array_size(list) < MAX_OPERATIONS)
        json_array_append(list, line);
    else
        record->truncated = true;
}

static void add_operation(Record *record, json_t *line)
{
    if (json_array_size(record->operations) >= DETAILED_OPERATIONS) {
        json_object_del(line, "lines");
        json_object_del(line, "warp");
    }
    if (!record->end)
        add_capped(record, record->operations, line);
}

static void begin_call(Record *record)
{
    size_t i;
    json_t *allocation;

    record->began = true;
    record->truncated = false;
    json_array_clear(record->operations);
    json_array_clear(record->advice);
    g_clear_pointer(&record->end, json_decref);
    json_array_foreach (record->allocations, i, allocation)
        set_flag(allocation, "in_call", false);
}

static void add_line(Record *record, json_t *line)
{
    const char *type = get_text(line, "type");

    if (g_str_equal(type, "finding")) {
        add_finding(record, line);
    } else if (g_str_equal(type, "advice")) {
        add_capped(record, record->advice, line);
    } else if (g_str_equal(type, "begin")) {
        begin_call(record);
    } else if (g_str_equal(type, "end") && !record->end) {
        record->end = json_incref(line);
    } else if (g_str_equal(type, "alloc")) {
        set_flag(line, "in_call", record->began && !record->end);
        add_capped(record, record->allocations, line);
    } else if (g_strv_contains((const char *[]){"launch", "copy", "set", NULL}, type)) {
        add_operation(record, line);
    }
}

Record *record_read(FILE *stream)
{
    Record *record = g_new0(Record, 1);
    g_autofree char *text = g_malloc(MAX_LINE_BYTES);

    record->findings = json_array();
    record->advice = json_array();
    record->operations = json_array();
    record->allocations = json_array();

    /* The file ends in NULs where nothing was written. */
    while (stream && fgets(text, MAX_LINE_BYTES, stream) && *text) {
        g_autoptr(json_t) line = json_loads(text, 0, NULL);
        if (json_is_object(line))
            add_line(record, line);
    }
    return record;
}

void record_free(Record *record)
{
    json_decref(record->end);
    json_decref(record->allocations);
    json_decref(record->operations);
    json_decref(record->advice);
    json_decref(record->findings);
    g_free(record);
}

int record_create(GError **error)
{
    int fd = memfd_create("record", MFD_CLOEXEC | MFD_ALLOW_SEALING);

    if (fd >= 0 && ftruncate(fd, RECORD_BYTES) == 0 &&
        fcntl(fd, F_ADD_SEALS, F_SEAL_GROW | F_SEAL_SHRINK | F_SEAL_SEAL) == 0)
        return fd;
    fail(error, "cannot make a file for the simulator's record: %s", g_strerror(errno));
    if (fd >= 0)
        close(fd);
    return -1;
}

Record *record_take(int fd)
{
    lseek(fd, 0, SEEK_SET);

    FILE *stream = fdopen(fd, "r");
    Record *record = record_read(stream);
    if (stream)
        fclose(stream);
    return record;
}
