/* ID3DXFile and its family: thin COM wrappers around the codec's documents.
 *
 * A data object keeps its enum or save object alive, and that keeps its ID3DXFile alive, never the other way
 * round. D3DX's own loaders and savers work on the documents, and wrap an object only to show it to a
 * program. */
#ifndef NF_D3DX_XFILE_OBJECTS_H
#define NF_D3DX_XFILE_OBJECTS_H

#include "base/com.h"
#include "codec/xfile/xfile.h"
#include "platform/path.h"

#include <d3dx9.h>

/* An ID3DXFile, ID3DXFileEnumObject or ID3DXFileSaveObject. */
typedef struct nf_xfile {
    nf_com com;
    nf_x_document *document;
    struct nf_xfile *library; /* the ID3DXFile that made it */
    char *name;               /* the path, or what to call the data in messages */
    nf_x_form form;           /* to save in */
} nf_xfile;

/* An ID3DXFileData or ID3DXFileSaveData. */
typedef struct nf_xfile_data {
    nf_com com;
    nf_xfile *owner;
    nf_x_object *object;
} nf_xfile_data;

/* Logs the error and returns D3DX's code for it. */
HRESULT nf_xfile_report(const char *name, const nf_x_error *error);

/* A null library stands for a new one. */
HRESULT nf_xfile_create(const nf_com_class *type, nf_xfile *library, const char *name, nf_xfile **out);
void nf_xfile_destroy(void *object);
HRESULT nf_xfile_open(nf_xfile *library, const void *source, D3DXF_FILELOADOPTIONS kind, nf_xfile **out);
HRESULT nf_xfile_open_bytes(nf_xfile *library, const char *name, nf_bytes bytes, nf_xfile **out);
HRESULT nf_xfile_start_saving(nf_xfile *library, const nf_path *path, DWORD format, nf_xfile **out);

HRESULT nf_xfile_wrap(const nf_com_class *type, nf_xfile *owner, const nf_x_object *object, void *out);
void nf_xfile_data_destroy(void *object);
extern const nf_com_class nf_xfile_data_class, nf_xfile_save_data_class;

/* Methods that the reading and saving interfaces share. */
HRESULT WINAPI nf_xfile_get_file(void *object, ID3DXFile **file);
HRESULT WINAPI nf_xfile_get_owner(void *object, void **owner);
HRESULT WINAPI nf_xfile_get_name(void *object, char *name, SIZE_T *size);
HRESULT WINAPI nf_xfile_get_id(void *object, GUID *id);
HRESULT WINAPI nf_xfile_get_type(void *object, GUID *type);

#endif
