#include "d3dx/xfile/progressive_stream.h"

#include "base/checked.h"
#include "base/memory.h"
#include "d3dx/simplify/progressive.h"
#include "d3dx/xfile/load.h"
#include "d3dx/xfile/save.h"

enum { VERSION = 1, READ_SIZE = 1 << 16 };

#define STREAM_NAME "progressive mesh stream"

static void put_levels(nf_output *data, const nf_levels *levels)
{
    nf_x_put_dword(data, VERSION);
    nf_x_put_dword(data, levels->count);
    for (DWORD i = 0; i < levels->count; i++)
        nf_x_put_dword(data, levels->levels[i].vertex_count);
    nf_x_put_dword(data, levels->finest.vertex_count);
    for (DWORD i = 0; i < levels->finest.vertex_count; i++)
        nf_x_put_dword(data, levels->vertices[i].heir);
    for (DWORD i = 0; i < levels->finest.vertex_count; i++)
        nf_x_put_dword(data, levels->vertices[i].point);
    nf_x_put_dword(data, levels->finest.face_count);
    nf_output_bytes(data, levels->last_levels, levels->finest.face_count * sizeof *levels->last_levels);
}

static HRESULT write_stream(const nf_x_document *document, IStream *stream)
{
    nf_output file = {0};
    nf_x_error error;
    ULONG written = 0;
    HRESULT hr;
    if (!nf_x_write(document, NF_X_BINARY, &file, &error)) {
        hr = nf_xfile_report(STREAM_NAME, &error);
    } else if (FAILED(hr = stream->lpVtbl->Write(stream, file.data, (ULONG)file.size, &written)) ||
               written != file.size) {
        nf_log(NF_LOG_ERROR, STREAM_NAME ": it took %u of %zu bytes", (unsigned)written, file.size);
        hr = FAILED(hr) ? hr : STG_E_MEDIUMFULL;
    }
    nf_free(file.data);
    return hr;
}

HRESULT nf_x_save_levels(const nf_levels *levels, const D3DXMESHCONTAINER *container, IStream *stream)
{
    nf_x_saver saver = {0};
    HRESULT hr = nf_xfile_start_saving(NULL, &(nf_path){STREAM_NAME}, D3DXF_FILEFORMAT_BINARY, &saver.file);
    if (FAILED(hr))
        return hr;
    nf_x_object *mesh =
        nf_x_save_geometry(&saver, &saver.file->document->root, container, &levels->finest, NULL);
    put_levels(&saver.data, levels);
    nf_x_emit(&saver, mesh, NF_X_LEVELS, NULL);
    hr = FAILED(saver.result) ? saver.result : write_stream(saver.file->document, stream);
    nf_free(saver.data.data);
    nf_com_drop(saver.file);
    return hr;
}

/* A .x file does not say how long it is, so this reads to the end. */
static HRESULT open_stream(IStream *stream, nf_xfile **file)
{
    nf_output bytes = {0};
    HRESULT hr = D3D_OK;
    for (ULONG done = 1; SUCCEEDED(hr) && done;) {
        void *room = nf_output_extend(&bytes, READ_SIZE);
        done = 0;
        if (!room) {
            hr = E_OUTOFMEMORY;
        } else if (FAILED(hr = stream->lpVtbl->Read(stream, room, READ_SIZE, &done))) {
            nf_log(NF_LOG_ERROR, STREAM_NAME ": at byte %zu: reading failed (error 0x%08x)",
                   bytes.size - READ_SIZE, (unsigned)hr);
        } else if ((bytes.size -= READ_SIZE - NF_MIN(done, READ_SIZE)) > NF_X_MAX_BYTES) {
            nf_log(NF_LOG_ERROR, STREAM_NAME ": it is longer than the limit of 256 MiB");
            hr = D3DXFERR_BADFILE;
        }
    }
    if (SUCCEEDED(hr))
        hr = nf_xfile_open_bytes(NULL, STREAM_NAME, nf_output_view(&bytes), file);
    nf_free(bytes.data);
    return hr;
}

static bool find_levels(const nf_x_object *top, const nf_x_object **mesh, const nf_x_object **levels,
                        nf_x_error *error)
{
    if (!(*mesh = nf_x_first_child(top, NF_X_MESH)))
        return NF_X_FAIL(error, NF_X_BAD_CONTENT, "it holds no mesh outside frames");
    if ((*levels = nf_x_first_child(*mesh, NF_X_LEVELS)))
        return true;
    const nf_x_object *foreign = nf_x_first_child(*mesh, NF_X_PROGRESSIVE_INFO);
    return foreign ? NF_X_REJECT(foreign, error,
                                 "Microsoft's records of vertex splits are undocumented; load "
                                 "the mesh and use D3DXGeneratePMesh")
                   : NF_X_REJECT(*mesh, error, "it has no levels of detail");
}

static bool read_sizes(const nf_x_object *object, nf_levels *levels, const nf_x_dword *vertex_counts,
                       const nf_x_dword *last_levels, nf_x_error *error)
{
    for (uint32_t face = 0; face < levels->finest.face_count; face++) {
        if (last_levels[face] >= levels->count)
            return NF_X_REJECT(object, error, "face %u lasts until level %u, which does not exist", face,
                               last_levels[face]);
        levels->last_levels[face] = last_levels[face];
        levels->levels[last_levels[face]].face_count++;
    }
    nf_detail_level coarser = {1, 0};
    for (uint32_t i = levels->count; i-- > 0; coarser = levels->levels[i]) {
        nf_detail_level *level = &levels->levels[i];
        *level = (nf_detail_level){vertex_counts[i], level->face_count + coarser.face_count};
        if (!level->face_count || level->vertex_count < coarser.vertex_count ||
            (i == 0 && level->vertex_count != levels->finest.vertex_count))
            return NF_X_REJECT(object, error, "level %u cannot have %u vertices and %u faces", i,
                               vertex_counts[i], (unsigned)level->face_count);
    }
    return true;
}

static bool read_levels(const nf_x_object *object, nf_levels *levels, nf_x_error *error)
{
    nf_x_cursor cursor = nf_x_open(object->data);
    uint32_t version = nf_x_take_dword(&cursor), count, vertex_count, face_count;
    if (version != VERSION)
        return NF_X_REJECT(object, error, "it is of version %u, and only %d is known", version, VERSION);
    const nf_x_dword *vertex_counts = nf_x_take_array(&cursor, sizeof(DWORD), &count);
    const nf_x_dword *heirs = nf_x_take_array(&cursor, sizeof(DWORD), &vertex_count);
    const nf_x_dword *points = nf_x_take(&cursor, vertex_count, sizeof(DWORD));
    const nf_x_dword *last_levels = nf_x_take_array(&cursor, sizeof(DWORD), &face_count);
    if (!nf_x_check(&cursor, object, error))
        return false;
    if (!count || vertex_count != levels->finest.vertex_count || face_count != levels->finest.face_count)
        return NF_X_REJECT(object, error, "its %u levels of %u vertices and %u faces do not fit its mesh",
                           count, vertex_count, face_count);
    if (FAILED(nf_levels_allocate(levels, count)))
        return NF_X_OUT_OF_MEMORY(error);
    if (!read_sizes(object, levels, vertex_counts, last_levels, error))
        return false;
    for (uint32_t i = 0; i < vertex_count; i++) {
        if (points[i] > i || (i >= vertex_counts[count - 1] && heirs[i] >= i))
            return NF_X_REJECT(object, error, "vertex %u depends on one that is not before it", i);
        levels->vertices[i] = (nf_level_vertex){heirs[i], points[i], i};
    }
    return true;
}

static HRESULT load(const nf_x_request *request, nf_x_loaded *loaded)
{
    const nf_x_object *mesh, *object;
    nf_x_error error;
    if (!find_levels(&request->file->document->root, &mesh, &object, &error))
        return nf_xfile_report(STREAM_NAME, &error);
    nf_x_part part;
    HRESULT hr = nf_x_part_read(request->file, mesh, &part);
    nf_levels levels = {part.geometry};
    part.geometry = (nf_geometry){0};
    if (SUCCEEDED(hr) && !read_levels(object, &levels, &error))
        hr = nf_xfile_report(STREAM_NAME, &error);
    if (SUCCEEDED(hr))
        hr = nf_x_load_materials(request->file, &part, loaded);
    DWORD wide = levels.finest.vertex_count > NF_MAX_16BIT_VERTICES ? D3DXMESH_32BIT : 0;
    if (SUCCEEDED(hr))
        hr = nf_progressive_create(&levels, levels.count - 1, levels.count - 1, request->options | wide, NULL,
                                   request->device, &loaded->mesh.pPMesh);
    nf_levels_free(&levels);
    nf_x_part_free(&part);
    return hr;
}

HRESULT WINAPI D3DXCreatePMeshFromStream(IStream *stream, DWORD options, IDirect3DDevice9 *device,
                                         ID3DXBuffer **materials, ID3DXBuffer **effects, DWORD *count,
                                         ID3DXPMesh **mesh)
{
    if (!stream || !device || !mesh)
        return D3DERR_INVALIDCALL;
    nf_x_request request = {NULL, device, options};
    nf_x_loaded loaded = {0};
    HRESULT hr = open_stream(stream, &request.file);
    if (SUCCEEDED(hr))
        hr = load(&request, &loaded);
    nf_com_drop(request.file);
    return nf_x_hand_over(hr, &loaded, (nf_x_outputs){NULL, materials, effects, count, mesh});
}
