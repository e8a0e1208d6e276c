/* What `ninefold info` says of a .x file. */
#include "viewer/info.h"

#include "base/path_parts.h"
#include "codec/xfile/geometry.h"
#include "codec/xfile/xfile.h"

/* By name too, so that a damaged header is reported as that. */
static bool recognises(const nf_info_request *request)
{
    return nf_x_recognise(request->bytes) || nf_path_has_extension(request->path, ".x");
}

static bool describe(const nf_info_request *request, nf_facts *report, nf_error *error)
{
    nf_x_summary summary;
    nf_x_error cause;
    if (!nf_x_summarise(request->bytes, &summary, &cause))
        return NF_FAIL(error, "%s: %s", request->path, cause.text.message);
    nf_facts_number(report, "vertices", (double)summary.vertices);
    nf_facts_number(report, "faces", (double)summary.faces);
    nf_facts_number(report, "meshes", (double)summary.meshes);
    nf_facts_number(report, "frames", (double)summary.frames);
    nf_facts_number(report, "bones", (double)summary.bones);
    nf_facts_number(report, "animations", (double)summary.animation_sets);
    return true;
}

const nf_info_kind nf_mesh_info = {.name = "mesh", .recognises = recognises, .describe = describe};
