/* The methods of IDirect3DDevice9Ex, by the file that has them. The rest are in d3d9/state.h. */
#ifndef NF_D3D9_METHODS_H
#define NF_D3D9_METHODS_H

#include <d3d9.h>

extern const IDirect3DDevice9ExVtbl nf_device_vtable;

/* buffer.c */
HRESULT WINAPI nf_device_CreateVertexBuffer(IDirect3DDevice9Ex *self, UINT size, DWORD usage, DWORD fvf,
                                            D3DPOOL pool, IDirect3DVertexBuffer9 **out, HANDLE *shared);
HRESULT WINAPI nf_device_CreateIndexBuffer(IDirect3DDevice9Ex *self, UINT size, DWORD usage, D3DFORMAT format,
                                           D3DPOOL pool, IDirect3DIndexBuffer9 **out, HANDLE *shared);

/* copy.c */
HRESULT WINAPI nf_device_UpdateSurface(IDirect3DDevice9Ex *self, IDirect3DSurface9 *source, const RECT *rect,
                                       IDirect3DSurface9 *destination, const POINT *point);
HRESULT WINAPI nf_device_UpdateTexture(IDirect3DDevice9Ex *self, IDirect3DBaseTexture9 *source,
                                       IDirect3DBaseTexture9 *destination);
HRESULT WINAPI nf_device_GetRenderTargetData(IDirect3DDevice9Ex *self, IDirect3DSurface9 *source,
                                             IDirect3DSurface9 *destination);
HRESULT WINAPI nf_device_StretchRect(IDirect3DDevice9Ex *self, IDirect3DSurface9 *source,
                                     const RECT *source_rect, IDirect3DSurface9 *destination,
                                     const RECT *destination_rect, D3DTEXTUREFILTERTYPE filter);
HRESULT WINAPI nf_device_ColorFill(IDirect3DDevice9Ex *self, IDirect3DSurface9 *target, const RECT *rect,
                                   D3DCOLOR color);

/* cursor.c */
HRESULT WINAPI nf_device_SetCursorProperties(IDirect3DDevice9Ex *self, UINT hot_x, UINT hot_y,
                                             IDirect3DSurface9 *picture);
void WINAPI nf_device_SetCursorPosition(IDirect3DDevice9Ex *self, int x, int y, DWORD flags);
BOOL WINAPI nf_device_ShowCursor(IDirect3DDevice9Ex *self, BOOL show);

/* device.c */
UINT WINAPI nf_device_GetAvailableTextureMem(IDirect3DDevice9Ex *self);
HRESULT WINAPI nf_device_EvictManagedResources(IDirect3DDevice9Ex *self);
HRESULT WINAPI nf_device_GetDirect3D(IDirect3DDevice9Ex *self, IDirect3D9 **out);
HRESULT WINAPI nf_device_GetDeviceCaps(IDirect3DDevice9Ex *self, D3DCAPS9 *out);
HRESULT WINAPI nf_device_GetCreationParameters(IDirect3DDevice9Ex *self, D3DDEVICE_CREATION_PARAMETERS *out);
HRESULT WINAPI nf_device_SetDialogBoxMode(IDirect3DDevice9Ex *self, BOOL enable);
HRESULT WINAPI nf_device_GetGPUThreadPriority(IDirect3DDevice9Ex *self, INT *out);
HRESULT WINAPI nf_device_SetGPUThreadPriority(IDirect3DDevice9Ex *self, INT priority);
HRESULT WINAPI nf_device_CheckResourceResidency(IDirect3DDevice9Ex *self, IDirect3DResource9 **resources,
                                                UINT32 count);
HRESULT WINAPI nf_device_SetMaximumFrameLatency(IDirect3DDevice9Ex *self, UINT frames);
HRESULT WINAPI nf_device_GetMaximumFrameLatency(IDirect3DDevice9Ex *self, UINT *out);

/* one_bit.c */
HRESULT WINAPI nf_device_ComposeRects(IDirect3DDevice9Ex *self, IDirect3DSurface9 *source,
                                      IDirect3DSurface9 *destination, IDirect3DVertexBuffer9 *source_rects,
                                      UINT count, IDirect3DVertexBuffer9 *places, D3DCOMPOSERECTSOP operation,
                                      INT x, INT y);

/* palette.c */
HRESULT WINAPI nf_device_SetPaletteEntries(IDirect3DDevice9Ex *self, UINT number,
                                           const PALETTEENTRY *entries);
HRESULT WINAPI nf_device_GetPaletteEntries(IDirect3DDevice9Ex *self, UINT number, PALETTEENTRY *entries);
HRESULT WINAPI nf_device_SetCurrentTexturePalette(IDirect3DDevice9Ex *self, UINT number);
HRESULT WINAPI nf_device_GetCurrentTexturePalette(IDirect3DDevice9Ex *self, UINT *number);

/* query.c */
HRESULT WINAPI nf_device_CreateQuery(IDirect3DDevice9Ex *self, D3DQUERYTYPE type, IDirect3DQuery9 **out);

/* reset.c */
HRESULT WINAPI nf_device_TestCooperativeLevel(IDirect3DDevice9Ex *self);
HRESULT WINAPI nf_device_CheckDeviceState(IDirect3DDevice9Ex *self, HWND window);
HRESULT WINAPI nf_device_Reset(IDirect3DDevice9Ex *self, D3DPRESENT_PARAMETERS *parameters);
HRESULT WINAPI nf_device_ResetEx(IDirect3DDevice9Ex *self, D3DPRESENT_PARAMETERS *parameters,
                                 D3DDISPLAYMODEEX *mode);

/* surface.c */
HRESULT WINAPI nf_device_CreateRenderTargetEx(IDirect3DDevice9Ex *self, UINT width, UINT height,
                                              D3DFORMAT format, D3DMULTISAMPLE_TYPE multisample,
                                              DWORD quality, BOOL lockable, IDirect3DSurface9 **out,
                                              HANDLE *shared, DWORD usage);
HRESULT WINAPI nf_device_CreateRenderTarget(IDirect3DDevice9Ex *self, UINT width, UINT height,
                                            D3DFORMAT format, D3DMULTISAMPLE_TYPE multisample, DWORD quality,
                                            BOOL lockable, IDirect3DSurface9 **out, HANDLE *shared);
HRESULT WINAPI nf_device_CreateDepthStencilSurfaceEx(IDirect3DDevice9Ex *self, UINT width, UINT height,
                                                     D3DFORMAT format, D3DMULTISAMPLE_TYPE multisample,
                                                     DWORD quality, BOOL discard, IDirect3DSurface9 **out,
                                                     HANDLE *shared, DWORD usage);
HRESULT WINAPI nf_device_CreateDepthStencilSurface(IDirect3DDevice9Ex *self, UINT width, UINT height,
                                                   D3DFORMAT format, D3DMULTISAMPLE_TYPE multisample,
                                                   DWORD quality, BOOL discard, IDirect3DSurface9 **out,
                                                   HANDLE *shared);
HRESULT WINAPI nf_device_CreateOffscreenPlainSurfaceEx(IDirect3DDevice9Ex *self, UINT width, UINT height,
                                                       D3DFORMAT format, D3DPOOL pool,
                                                       IDirect3DSurface9 **out, HANDLE *shared, DWORD usage);
HRESULT WINAPI nf_device_CreateOffscreenPlainSurface(IDirect3DDevice9Ex *self, UINT width, UINT height,
                                                     D3DFORMAT format, D3DPOOL pool, IDirect3DSurface9 **out,
                                                     HANDLE *shared);

/* swap_chain.c */
HRESULT WINAPI nf_device_CreateAdditionalSwapChain(IDirect3DDevice9Ex *self,
                                                   D3DPRESENT_PARAMETERS *parameters,
                                                   IDirect3DSwapChain9 **out);
UINT WINAPI nf_device_GetNumberOfSwapChains(IDirect3DDevice9Ex *self);
HRESULT WINAPI nf_device_GetSwapChain(IDirect3DDevice9Ex *self, UINT index, IDirect3DSwapChain9 **out);
HRESULT WINAPI nf_device_GetBackBuffer(IDirect3DDevice9Ex *self, UINT index, UINT buffer,
                                       D3DBACKBUFFER_TYPE type, IDirect3DSurface9 **out);
HRESULT WINAPI nf_device_GetFrontBufferData(IDirect3DDevice9Ex *self, UINT index,
                                            IDirect3DSurface9 *destination);
HRESULT WINAPI nf_device_GetDisplayMode(IDirect3DDevice9Ex *self, UINT index, D3DDISPLAYMODE *out);
HRESULT WINAPI nf_device_GetDisplayModeEx(IDirect3DDevice9Ex *self, UINT index, D3DDISPLAYMODEEX *out,
                                          D3DDISPLAYROTATION *rotation);
HRESULT WINAPI nf_device_GetRasterStatus(IDirect3DDevice9Ex *self, UINT index, D3DRASTER_STATUS *out);
HRESULT WINAPI nf_device_WaitForVBlank(IDirect3DDevice9Ex *self, UINT index);
HRESULT WINAPI nf_device_PresentEx(IDirect3DDevice9Ex *self, const RECT *source_rect, const RECT *window_rect,
                                   HWND window, const RGNDATA *dirty, DWORD flags);
HRESULT WINAPI nf_device_Present(IDirect3DDevice9Ex *self, const RECT *source_rect, const RECT *window_rect,
                                 HWND window, const RGNDATA *dirty);
void WINAPI nf_device_SetGammaRamp(IDirect3DDevice9Ex *self, UINT index, DWORD flags,
                                   const D3DGAMMARAMP *ramp);
void WINAPI nf_device_GetGammaRamp(IDirect3DDevice9Ex *self, UINT index, D3DGAMMARAMP *ramp);

/* targets.c */
HRESULT WINAPI nf_device_SetRenderTarget(IDirect3DDevice9Ex *self, DWORD index, IDirect3DSurface9 *surface);
HRESULT WINAPI nf_device_SetDepthStencilSurface(IDirect3DDevice9Ex *self, IDirect3DSurface9 *surface);
HRESULT WINAPI nf_device_GetRenderTarget(IDirect3DDevice9Ex *self, DWORD index, IDirect3DSurface9 **out);
HRESULT WINAPI nf_device_GetDepthStencilSurface(IDirect3DDevice9Ex *self, IDirect3DSurface9 **out);

/* texture.c */
HRESULT WINAPI nf_device_CreateTexture(IDirect3DDevice9Ex *self, UINT width, UINT height, UINT levels,
                                       DWORD usage, D3DFORMAT format, D3DPOOL pool, IDirect3DTexture9 **out,
                                       HANDLE *shared);
HRESULT WINAPI nf_device_CreateCubeTexture(IDirect3DDevice9Ex *self, UINT size, UINT levels, DWORD usage,
                                           D3DFORMAT format, D3DPOOL pool, IDirect3DCubeTexture9 **out,
                                           HANDLE *shared);
HRESULT WINAPI nf_device_CreateVolumeTexture(IDirect3DDevice9Ex *self, UINT width, UINT height, UINT depth,
                                             UINT levels, DWORD usage, D3DFORMAT format, D3DPOOL pool,
                                             IDirect3DVolumeTexture9 **out, HANDLE *shared);

#endif
