#include "viewer/command/command.h"

#include "base/log.h"
#include "base/memory.h"
#include "viewer/info.h"
#include "viewer/screen.h"

typedef struct settings {
    const char *path;
    bool json;
} settings;

static const nf_option options[] = {
    {NULL, "FILE", "the file to read", NF_OPTION_INPUT, offsetof(settings, path), .required = true},
    {"json", NULL, "print one JSON object", NF_OPTION_FLAG, offsetof(settings, json)},
    {0},
};

void nf_help_info(void)
{
    puts("Usage: ninefold info FILE [OPTION...]\n"
         "Prints facts about a heightmap, mesh or image.\n\nOptions:");
    nf_options_print(options);
    for (const nf_info_kind *const *kind = nf_info_kinds; *kind; kind++) {
        if ((*kind)->settings.options)
            printf("\nOptions for a %s:\n", (*kind)->name);
        nf_options_print((*kind)->settings.options);
    }
}

/* `groups` has one entry for each kind. The error is that of the first kind that recognised the file. */
static bool gather(nf_info_request request, const nf_option_group *groups, nf_facts *report, nf_error *error)
{
    nf_error_set(error, "%s: not a heightmap, mesh or image that Ninefold reads", request.path);
    bool recognised = false, described = false;
    for (size_t index = 0; nf_info_kinds[index]; index++) {
        const nf_info_kind *kind = nf_info_kinds[index];
        nf_error later;
        request.settings = groups[index].settings;
        if (!kind->recognises(&request))
            continue;
        described |= kind->describe(&request, report, recognised ? &later : error);
        recognised = true;
    }
    return described;
}

static bool report_on(const settings *chosen, const nf_option_group *groups, nf_error *error)
{
    nf_bytes bytes;
    if (!nf_file_map(chosen->path, &bytes, error))
        return false;
    nf_screen screen = {0};
    nf_facts report = {0};
    nf_facts_text(&report, "file", chosen->path);
    bool reported =
        (bytes.size > 0 || NF_FAIL(error, "%s: the file is empty", chosen->path)) &&
        nf_screen_open(&screen, NULL, 1, 1, 1, error) &&
        gather((nf_info_request){chosen->path, bytes, NULL, screen.device}, groups, &report, error) &&
        (nf_facts_print(&report, chosen->json, stdout) || NF_FAIL(error, "out of memory"));
    nf_facts_free(&report);
    nf_screen_close(&screen);
    nf_file_unmap(bytes);
    return reported;
}

nf_status nf_command_info(char **arguments, nf_error *error)
{
    size_t kinds = 0;
    while (nf_info_kinds[kinds])
        kinds++;
    settings chosen = {0};
    nf_option_group *groups = nf_alloc_array(kinds + 1, sizeof *groups);
    bool allocated = groups;
    for (size_t index = 0; allocated && index < kinds; index++) {
        const nf_settings_type *type = &nf_info_kinds[index]->settings;
        groups[index] = (nf_option_group){type->options, nf_settings_create(type)};
        allocated = groups[index].settings;
    }

    nf_status status = NF_STATUS_FAILURE;
    nf_error_set(error, "out of memory");
    if (allocated) {
        groups[kinds] = (nf_option_group){options, &chosen};
        if (!nf_options_parse(groups, kinds + 1, arguments, false, error))
            status = NF_STATUS_USAGE;
        else if (report_on(&chosen, groups, error))
            status = NF_STATUS_SUCCESS;
    }
    for (size_t index = 0; groups && index < kinds; index++)
        nf_free(groups[index].settings);
    nf_free(groups);
    return status;
}
