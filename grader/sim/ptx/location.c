/* From .loc directives to the user's own line. */
#include "sim/ptx/reader.h"

typedef struct {
    uint32_t file, line, column;
} Place;

static bool parse_place(Lexer *lexer, Place *place)
{
    return lexer_count(lexer, &place->file) && lexer_count(lexer, &place->line) &&
           lexer_count(lexer, &place->column);
}

static guint64 place_key(Place place)
{
    return (guint64)place.file << 48 ^ (guint64)place.line << 20 ^ place.column;
}

static int line_in_function(const Reader *reader, Place place)
{
    return place.file == reader->own_file && place.line >= reader->own_line ? (int)place.line : 0;
}

/* inlining = "," "function_name" label ["+" count] "," "inlined_at" place
 * The call that it names was the subject of an earlier .loc, which says where that was inlined. */
static Location parse_caller(Reader *reader)
{
    Lexer *lexer = &reader->lexer;
    Place place;

    if (!lexer_accept(lexer, ',') || !lexer_skip_past(lexer, ',') ||
        !lexer_accept_word(lexer, "inlined_at") || !parse_place(lexer, &place))
        return (Location){0};

    guint64 key = place_key(place);
    const Location *known = g_hash_table_lookup(reader->locations, &key);
    if (known)
        return *known;

    const PtxFile *file = g_hash_table_lookup(reader->module->files, GUINT_TO_POINTER(place.file));
    Location caller = {.position = g_int64_hash(&key) | 1,
                       .outer_line = line_in_function(reader, place)};
    if (file && file->is_users && place.line)
        caller.site = (Site){file->path, (int)place.line};
    return caller;
}

bool location_read(Reader *reader)
{
    Place place;

    if (!parse_place(&reader->lexer, &place))
        return false;

    Location location = parse_caller(reader);
    const PtxFile *file = g_hash_table_lookup(reader->module->files, GUINT_TO_POINTER(place.file));
    guint64 key = place_key(place);

    if (!reader->own_line) {
        reader->own_file = place.file;
        reader->own_line = place.line;
        reader->latest_line = 0;
    }
    if (!location.position &&
        place.file != reader->own_file) { /* -G inlines without saying where */
        location = reader->location;
        location.outer_line = reader->latest_line;
    } else if (!location.position) {
        location.outer_line = line_in_function(reader, place);
    }
    reader->latest_line = location.outer_line ?: reader->latest_line;
    if (file && file->library)
        location.library = location.library ? location.library : file->library;
    if (file && file->is_users && place.line)
        location.site = (Site){file->path, (int)place.line};
    if (place.line) {
        location.position = (uint32_t)((key + location.position) * 0x9e3779b97f4a7c15 >> 32) | 1;
    } else { /* The compiler made this code up, or merged it: take the nearest line. */
        location.site = location.site.file ? location.site : reader->location.site;
        location.position = 0;
    }
    reader->location = location;
    g_hash_table_replace(reader->locations, g_memdup2(&key, sizeof key),
                         g_memdup2(&location, sizeof location));
    return true;
}
