#include "d3dx/stream.h"

#include "base/checked.h"

#include <string.h>

static HRESULT read_bytes(IStream *stream, void *data, ULONG size, ULONG *done)
{
    nf_bytes *input = &((test_stream *)stream)->input;
    *done = (ULONG)NF_MIN(NF_MIN(size, 1000), input->size);
    if (*done) {
        memcpy(data, input->data, *done);
        *input = (nf_bytes){input->data + *done, input->size - *done};
    }
    return *done == size ? S_OK : S_FALSE;
}

static HRESULT write_bytes(IStream *stream, const void *data, ULONG size, ULONG *done)
{
    test_stream *self = (test_stream *)stream;
    *done = (ULONG)NF_MIN(size, self->room - self->output.size);
    nf_output_bytes(&self->output, data, *done);
    return self->output.failed ? E_OUTOFMEMORY : S_OK;
}

test_stream test_stream_over(nf_bytes input)
{
    static const IStreamVtbl vtable = {.Read = read_bytes, .Write = write_bytes};
    return (test_stream){{&vtable}, input, .room = SIZE_MAX};
}
