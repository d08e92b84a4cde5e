/* The phrases that host-side findings are made of. */
#include "sim/host/host.h"

#include "sim/host/call_site.h"

Site host_site(const Host *host, const Allocation *allocation)
{
    Site site = host->site.file ? host->site : call_site();

    return site.file || !allocation ? site : allocation->allocated_at;
}

char *at_line(Site site)
{
    g_autofree char *line = site_words(site);

    return site.line > 0 ? g_strconcat(" at ", line, NULL) : g_strdup("");
}

char *effect_describe(const Effect *effect)
{
    g_autofree char *where = at_line(effect->site);

    if (effect->kernel)
        return g_strdup_printf("the kernel '%s'%s%s", effect->kernel, *where ? " launched" : "",
                               where);
    return g_strdup_printf("the %s%s", effect->call, where);
}

char *host_describe(const Allocation *allocation)
{
    return allocation_describe(allocation, NULL, 0);
}
