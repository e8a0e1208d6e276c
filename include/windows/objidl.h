/* IStream, for the D3DX calls that save and load progressive meshes. The program supplies the stream, and
 * they call only its Read and Write. */
#ifndef NINEFOLD_OBJIDL_H
#define NINEFOLD_OBJIDL_H

#include <objbase.h>

typedef union _ULARGE_INTEGER {
    __extension__ struct {
        DWORD LowPart, HighPart;
    };
    ULONGLONG QuadPart;
} ULARGE_INTEGER;

typedef struct tagSTATSTG STATSTG;
typedef enum tagSTREAM_SEEK { STREAM_SEEK_SET, STREAM_SEEK_CUR, STREAM_SEEK_END } STREAM_SEEK;

#define STG_E_MEDIUMFULL ((HRESULT)0x80030070)

DEFINE_GUID(IID_IStream, 0x0c, 0, 0, 0xc0, 0, 0, 0, 0, 0, 0, 0x46);

#define INTERFACE IStream
DECLARE_INTERFACE_(IStream, IUnknown)
{
    STDMETHOD(QueryInterface)(THIS_ REFIID id, void **out) PURE;
    STDMETHOD_(ULONG, AddRef)(THIS) PURE;
    STDMETHOD_(ULONG, Release)(THIS) PURE;
    STDMETHOD(Read)(THIS_ void *data, ULONG size, ULONG *done) PURE;
    STDMETHOD(Write)(THIS_ const void *data, ULONG size, ULONG *done) PURE;
    STDMETHOD(Seek)(THIS_ LARGE_INTEGER move, DWORD origin, ULARGE_INTEGER * position) PURE;
    STDMETHOD(SetSize)(THIS_ ULARGE_INTEGER size) PURE;
    STDMETHOD(CopyTo)
    (THIS_ IStream * other, ULARGE_INTEGER size, ULARGE_INTEGER * read, ULARGE_INTEGER * written) PURE;
    STDMETHOD(Commit)(THIS_ DWORD flags) PURE;
    STDMETHOD(Revert)(THIS) PURE;
    STDMETHOD(LockRegion)(THIS_ ULARGE_INTEGER offset, ULARGE_INTEGER size, DWORD type) PURE;
    STDMETHOD(UnlockRegion)(THIS_ ULARGE_INTEGER offset, ULARGE_INTEGER size, DWORD type) PURE;
    STDMETHOD(Stat)(THIS_ STATSTG * status, DWORD flags) PURE;
    STDMETHOD(Clone)(THIS_ IStream * *out) PURE;
};
#undef INTERFACE
typedef IStream *LPSTREAM;

#endif
