/* The lines in which D3DX's checks tell a program what is wrong with a mesh. A zeroed report is empty. */
#ifndef NF_D3DX_MESH_REPORT_H
#define NF_D3DX_MESH_REPORT_H

#include "base/log.h"
#include "d3dx/mesh/geometry.h"

enum { NF_REPORT_LINES = 100, NF_REPORT_LINE_SIZE = 120 };

typedef struct nf_report {
    char text[NF_REPORT_LINES * NF_REPORT_LINE_SIZE];
    size_t length, faults;
} nf_report;

void nf_report_add(nf_report *report, const char *format, ...) NF_PRINTF(2);

/* Adds a line for each index that names no vertex, where a face has so many corners. */
void nf_report_indices(nf_report *report, const nf_geometry *geometry, DWORD corners);

/* Returns `result` if that is a failure, and otherwise D3DXERR_INVALIDMESH if there are faults. */
HRESULT nf_report_deliver(const nf_report *report, HRESULT result, ID3DXBuffer **messages);

#endif
