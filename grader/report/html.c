#include "report/html.h"

extern const char html_style_sheet[];
__asm__(".pushsection .rodata\n"
        "html_style_sheet: .incbin \"grader/report/html.css\"\n"
        ".byte 0\n"
        ".popsection");

void html_begin_page(GString *out, const char *title)
{
    html_add(out,
             "<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n"
             "<meta http-equiv=\"Content-Security-Policy\" "
             "content=\"default-src 'none'; style-src 'unsafe-inline'; img-src data:\">\n"
             "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
             "<link rel=\"icon\" href=\"data:,\">\n<title>%s</title>\n",
             title);
    g_string_append_printf(out, "<style>\n%s</style>\n</head>\n<body>\n<main>\n", html_style_sheet);
}

void html_end_page(GString *out)
{
    g_string_append(out, "</main>\n</body>\n</html>\n");
}

void html_add(GString *out, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    g_autofree char *markup = g_markup_vprintf_escaped(format, arguments);
    va_end(arguments);
    g_string_append(out, markup);
}

void html_bar(GString *out, double share, const char *tone)
{
    html_add(out, "<span class=\"bar %s\"><i style=\"width:%.1f%%\"></i></span>", tone,
             100 * CLAMP(share, 0, 1));
}

const char *html_tone(double score, double max_score)
{
    if (score >= max_score)
        return "good";
    return score > 0 ? "warn" : "bad";
}
