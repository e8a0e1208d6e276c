#include "d3dx/mesh/report.h"

#include "d3dx/mesh/buffer.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

void nf_report_add(nf_report *self, const char *format, ...)
{
    if (self->faults++ >= NF_REPORT_LINES)
        return;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(self->text + self->length, NF_REPORT_LINE_SIZE, format, arguments);
    va_end(arguments);
    self->length += strlen(self->text + self->length);
}

void nf_report_indices(nf_report *self, const nf_geometry *geometry, DWORD corners)
{
    for (DWORD corner = 0; corner < corners * geometry->face_count; corner++)
        if (geometry->indices[corner] >= geometry->vertex_count)
            nf_report_add(self, "Face %u uses vertex %u, which does not exist.\n",
                          (unsigned)(corner / corners), (unsigned)geometry->indices[corner]);
}

HRESULT nf_report_deliver(const nf_report *self, HRESULT result, ID3DXBuffer **messages)
{
    if (messages)
        *messages = NULL;
    if (FAILED(result) || self->faults == 0)
        return result;
    result = nf_buffer_from(self->text, self->length + 1, messages);
    return FAILED(result) ? result : D3DXERR_INVALIDMESH;
}
