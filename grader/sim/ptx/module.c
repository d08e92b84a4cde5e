/* The top level of a PTX module. */
#include "sim/ptx/module.h"

#include "sim/ptx/spelling.h"

#include <string.h>

static void free_variable(gpointer variable)
{
    ptx_variable_free(variable);
}

static void free_function(gpointer data)
{
    PtxFunction *function = data;

    ptx_variable_free(function->result);
    g_ptr_array_unref(function->parameters);
    g_free(function->name);
    g_free(function);
}

void ptx_module_free(PtxModule *module)
{
    if (!module)
        return;
    g_hash_table_unref(module->files);
    g_hash_table_unref(module->functions_by_name);
    g_hash_table_unref(module->variables_by_name);
    g_ptr_array_unref(module->functions);
    g_ptr_array_unref(module->variables);
    g_free(module->text);
    g_free(module);
}

static bool matches(const char *pattern, const char *path)
{
    return g_regex_match_simple(pattern, path, 0, 0);
}

/* A toolkit can be installed anywhere, so its headers are known by what follows "include/". */
static PtxFile *classify_file(const char *path)
{
    PtxFile *file = g_new0(PtxFile, 1);

    file->path = g_intern_string(path);
    if (matches("(^|/)(include|cccl|cub)/cub/", path))
        file->library = "CUB";
    else if (matches("(^|/)(include|cccl|thrust)/thrust/", path))
        file->library = "Thrust";
    file->is_users = !file->library && site_is_users(path);
    return file;
}

/* file = count string { "," number } */
static bool parse_file(Lexer *lexer, PtxModule *module)
{
    uint32_t number;

    if (!lexer_count(lexer, &number) || lexer->token.kind != TOKEN_STRING)
        return false;

    g_autofree char *escaped = token_copy(lexer_take(lexer));
    g_autofree char *bytes = g_strcompress(escaped);
    g_autofree char *path = g_utf8_make_valid(bytes, -1);
    g_hash_table_insert(module->files, GUINT_TO_POINTER(number), classify_file(path));
    while (lexer_accept(lexer, ','))
        lexer_take(lexer);
    return true;
}

/* parameters = "(" [space variable { "," space variable }] ")", the "(" being taken */
static bool parse_parameters(Lexer *lexer, GPtrArray *parameters)
{
    while (!lexer_accept(lexer, ')')) {
        Space space = spelling_space(lexer_take(lexer));
        PtxVariable *parameter = ptx_variable_read(lexer, space);

        if (!parameter)
            return false;
        g_ptr_array_add(parameters, parameter);
        lexer_accept(lexer, ',');
    }
    return true;
}

/* tuning = { directive [count { "," count } | string ";"] } */
static void parse_tuning(Lexer *lexer, PtxFunction *function)
{
    while (lexer->token.kind == TOKEN_DIRECTIVE) {
        Token directive = lexer_take(lexer);
        uint32_t product = 1;

        for (uint32_t count; lexer_count(lexer, &count); lexer_accept(lexer, ','))
            product *= count;
        if (token_is(directive, ".maxntid") || token_is(directive, ".reqntid"))
            function->max_threads = product;
        if (token_is(directive, ".pragma"))
            lexer_skip_past(lexer, ';');
    }
}

/* function = [parameters] name [parameters] tuning (";" | "{" body "}") */
static bool parse_function(Lexer *lexer, PtxModule *module, bool is_kernel)
{
    PtxFunction *function = g_new0(PtxFunction, 1);

    function->index = module->functions->len;
    function->is_kernel = is_kernel;
    function->parameters = g_ptr_array_new_with_free_func(free_variable);
    g_ptr_array_add(module->functions, function);

    if (lexer_accept(lexer, '(')) {
        if (!parse_parameters(lexer, function->parameters) || function->parameters->len > 1)
            return false;
        if (function->parameters->len == 1)
            function->result = g_ptr_array_steal_index(function->parameters, 0);
    }
    if (lexer->token.kind != TOKEN_NAME)
        return false;
    function->name = token_copy(lexer_take(lexer));
    if (lexer_accept(lexer, '(') && !parse_parameters(lexer, function->parameters))
        return false;
    parse_tuning(lexer, function);

    if (lexer_at(lexer, '{')) {
        function->body = lexer_take(lexer).text + 1;
        if (!lexer_skip_braces(lexer))
            return false;
        function->body_length = (size_t)(lexer->token.text - function->body);
    } else if (!lexer_accept(lexer, ';')) {
        return false;
    }
    if (function->body || !g_hash_table_contains(module->functions_by_name, function->name))
        g_hash_table_replace(module->functions_by_name, function->name, function);
    return true;
}

/* alias = name "," name ";" */
static bool parse_alias(Lexer *lexer, PtxModule *module)
{
    g_autofree char *alias = token_copy(lexer_take(lexer));
    g_autofree char *name = lexer_accept(lexer, ',') ? token_copy(lexer_take(lexer)) : NULL;
    PtxFunction *function = name ? g_hash_table_lookup(module->functions_by_name, name) : NULL;

    if (function && g_hash_table_contains(module->functions_by_name, alias))
        g_hash_table_insert(module->functions_by_name, alias, function); /* keeps the old key */
    return lexer_accept(lexer, ';');
}

static bool parse_global(Lexer *lexer, PtxModule *module, Space space)
{
    PtxVariable *variable = ptx_variable_read(lexer, space);

    if (!variable)
        return false;
    g_ptr_array_add(module->variables, variable);
    g_hash_table_replace(module->variables_by_name, variable->name, variable);
    return lexer_accept(lexer, ';');
}

static bool parse_directive(Lexer *lexer, PtxModule *module)
{
    Token word = lexer_take(lexer);
    Space space = spelling_space(word);

    if (token_is(word, ".visible") || token_is(word, ".weak") || token_is(word, ".extern") ||
        token_is(word, ".common"))
        return true;
    if (token_is(word, ".entry") || token_is(word, ".func"))
        return parse_function(lexer, module, token_is(word, ".entry"));
    if (space == SPACE_GLOBAL || space == SPACE_CONST || space == SPACE_SHARED)
        return parse_global(lexer, module, space);
    if (token_is(word, ".file"))
        return parse_file(lexer, module);
    if (token_is(word, ".section"))
        return lexer_skip_past(lexer, '{') && lexer_skip_braces(lexer);
    if (token_is(word, ".pragma"))
        return lexer_skip_past(lexer, ';');
    if (token_is(word, ".alias"))
        return parse_alias(lexer, module);
    if (token_is(word, ".address_size"))
        return lexer_accept_word(lexer, "64");
    if (!token_is(word, ".version") && !token_is(word, ".target"))
        return false;
    do
        lexer_take(lexer);
    while (lexer_accept(lexer, ','));
    return true;
}

static void set_error(GError **error, const char *text, const char *place)
{
    int line = 1;

    for (const char *p = text; p < place; p++)
        line += *p == '\n';
    g_set_error(error, g_quark_from_static_string("ptx"), 0, "line %d of the PTX cannot be read",
                line);
}

PtxModule *ptx_module_read(const char *text, size_t length, GError **error)
{
    PtxModule *module = g_new0(PtxModule, 1);

    module->text = g_string_free(g_string_new_len(text, (gssize)length), FALSE);
    module->variables = g_ptr_array_new_with_free_func(free_variable);
    module->functions = g_ptr_array_new_with_free_func(free_function);
    module->variables_by_name = g_hash_table_new(g_str_hash, g_str_equal);
    module->functions_by_name = g_hash_table_new(g_str_hash, g_str_equal);
    module->files = g_hash_table_new_full(NULL, NULL, NULL, g_free);

    Lexer lexer = lexer_start(module->text, length);
    const char *place = lexer.token.text;
    bool sound = token_is(lexer.token, ".version");
    while (sound && lexer.token.kind != TOKEN_END) {
        place = lexer.token.text;
        sound = parse_directive(&lexer, module);
    }
    if (sound)
        return module;
    set_error(error, module->text, place);
    ptx_module_free(module);
    return NULL;
}
