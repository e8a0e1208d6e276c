#include <ninefold/hud.h>

#include "base/checked.h"
#include "base/com.h"
#include "base/log.h"
#include "base/memory.h"
#include "kit/changes.h"
#include "kit/fields.h"
#include "platform/font.h"
#include "platform/text.h"

#include <d3dx9.h>
#include <stdarg.h>
#include <stdio.h>
#include <wchar.h>

#define FPS_SECONDS 0.5
#define MEASURE_ONLY (DT_CALCRECT | DT_SINGLELINE)

/* Pixel sizes stay far from overflow however much is printed. */
enum { MAX_MARGIN = 8192, MAX_PANEL = 1 << 20 };

struct nf_hud {
    nf_hud_desc desc;
    IDirect3DDevice9 *device;
    ID3DXFont *font;
    ID3DXSprite *sprite;
    WCHAR *text; /* the lines, each ending with a line feed */
    size_t length, capacity;
    bool out_of_memory;
    double seconds;
    unsigned frames;
    float fps;
};

nf_hud_desc nf_hud_defaults(void)
{
    return (nf_hud_desc){.face = "DejaVu Sans",
                         .text_height = 17,
                         .margin = 12,
                         .corner = NF_HUD_TOP_LEFT,
                         .text_color = 0xfff4f4f0,
                         .panel_color = 0xa0101820,
                         .show_fps = true};
}

bool nf_hud_check(const nf_hud_desc *desc, nf_error *error)
{
    return (desc->face || NF_FAIL(error, "face is null")) &&
           nf_field_between("text_height", desc->text_height, 1, NF_FONT_MAX_SIZE, error) &&
           nf_field_between("margin", desc->margin, 0, MAX_MARGIN, error) &&
           nf_field_between("corner", desc->corner, NF_HUD_TOP_LEFT, NF_HUD_BOTTOM_RIGHT, error);
}

HRESULT nf_hud_create(IDirect3DDevice9 *device, const nf_hud_desc *desc, nf_hud **hud)
{
    nf_error error;
    if (!nf_create_begin(device, desc, hud, &error) || !nf_hud_check(desc, &error))
        return nf_refuse(__func__, error.message);
    nf_hud *self = nf_alloc(sizeof *self);
    if (!self)
        return E_OUTOFMEMORY;
    *self = (nf_hud){.desc = *desc, .device = device}; /* the font keeps the device alive */

    WCHAR face[4 * LF_FACESIZE] = L"";
    nf_text_widen(NF_ENCODING_UTF8, desc->face, strnlen(desc->face, NF_COUNT(face) - 1), face);
    HRESULT result =
        D3DXCreateFontW(device, desc->text_height, 0, FW_NORMAL, 1, FALSE, DEFAULT_CHARSET,
                        OUT_DEFAULT_PRECIS, ANTIALIASED_QUALITY, DEFAULT_PITCH | FF_SWISS, face, &self->font);
    if (FAILED(result) || FAILED(result = D3DXCreateSprite(device, &self->sprite)))
        nf_hud_destroy(self);
    else
        *hud = self;
    return result;
}

void nf_hud_destroy(nf_hud *hud)
{
    if (!hud)
        return;
    nf_com_drop(hud->sprite);
    nf_com_drop(hud->font);
    nf_free(hud->text);
    nf_free(hud);
}

void nf_hud_print(nf_hud *hud, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    int size = vsnprintf(NULL, 0, format, arguments);
    va_end(arguments);
    char *line = size >= 0 ? nf_alloc((size_t)size + 1) : NULL;
    if (line && NF_RESERVE(hud->text, hud->capacity, hud->length + size + 1)) {
        va_start(arguments, format);
        vsnprintf(line, (size_t)size + 1, format, arguments);
        va_end(arguments);
        hud->length += nf_text_widen(NF_ENCODING_UTF8, line, size, hud->text + hud->length);
        hud->text[hud->length++] = L'\n';
    } else {
        hud->out_of_memory = true;
    }
    nf_free(line);
}

void nf_hud_tick(nf_hud *hud, float seconds)
{
    if (!(seconds >= 0) || isinf(seconds))
        return;
    hud->frames++;
    hud->seconds += seconds;
    if (hud->seconds >= FPS_SECONDS) {
        hud->fps = (float)(hud->frames / hud->seconds);
        hud->seconds = hud->frames = 0;
    }
}

float nf_hud_fps(const nf_hud *hud)
{
    return hud->fps;
}

/* Prints the counter, then moves it before the other lines. */
static void put_fps_first(nf_hud *hud)
{
    size_t before = hud->length;
    nf_hud_print(hud, hud->fps < 10 ? "%.1f FPS" : "%.0f FPS", hud->fps);
    WCHAR line[64];
    size_t length = hud->length - before;
    if (length && length <= NF_COUNT(line)) {
        wmemcpy(line, hud->text + before, length);
        wmemmove(hud->text + length, hud->text, before);
        wmemcpy(hud->text, line, length);
    }
}

typedef struct row {
    const WCHAR *name, *value; /* no value without a tab */
    int name_length, value_length;
} row;

static bool next_row(const nf_hud *hud, size_t *next, row *line)
{
    if (*next == hud->length)
        return false;
    const WCHAR *start = hud->text + *next, *end = wmemchr(start, L'\n', hud->length - *next);
    const WCHAR *tab = wmemchr(start, L'\t', end - start);
    *line = tab ? (row){start, tab + 1, (int)(tab - start), (int)(end - tab - 1)}
                : (row){start, NULL, (int)(end - start)};
    *next = end + 1 - hud->text;
    return true;
}

static int width_of(const nf_hud *hud, const WCHAR *text, int length)
{
    RECT bounds = {0};
    ID3DXFont_DrawTextW(hud->font, NULL, text, length, &bounds, MEASURE_ONLY, 0);
    return NF_MIN(bounds.right, MAX_PANEL);
}

typedef struct layout {
    RECT panel;
    int padding, row_height, second_column;
} layout;

static layout lay_out(const nf_hud *hud, const D3DVIEWPORT9 *viewport)
{
    int text_height = hud->desc.text_height, margin = hud->desc.margin;
    layout place = {.padding = text_height / 2, .row_height = text_height + text_height / 8};
    int height = 0, plain_width = 0, value_width = 0;
    row line;
    for (size_t next = 0; height < MAX_PANEL && next_row(hud, &next, &line); height += place.row_height) {
        int name = width_of(hud, line.name, line.name_length),
            value = width_of(hud, line.value, line.value_length);
        if (line.value)
            place.second_column = NF_MAX(place.second_column, name + text_height);
        else
            plain_width = NF_MAX(plain_width, name);
        value_width = NF_MAX(value_width, value);
    }
    int width = NF_MAX(plain_width, place.second_column + value_width) + 2 * place.padding;
    height += 2 * place.padding - (place.row_height - text_height);

    nf_hud_corner corner = hud->desc.corner;
    int left = corner == NF_HUD_TOP_LEFT || corner == NF_HUD_BOTTOM_LEFT
                   ? margin
                   : (int)viewport->Width - margin - width;
    int top = corner == NF_HUD_TOP_LEFT || corner == NF_HUD_TOP_RIGHT
                  ? margin
                  : (int)viewport->Height - margin - height;
    left += (int)viewport->X;
    top += (int)viewport->Y;
    place.panel = (RECT){left, top, left + width, top + height};
    return place;
}

/* Draws with the states that the sprite has set. */
static HRESULT draw_panel(const nf_hud *hud, RECT panel)
{
    struct {
        float x, y, z;
        D3DCOLOR color;
    } corners[4];
    for (int index = 0; index < 4; index++) {
        corners[index].x = index % 2 ? panel.right : panel.left;
        corners[index].y = index / 2 ? panel.bottom : panel.top;
        corners[index].z = 0;
        corners[index].color = hud->desc.panel_color;
    }
    IDirect3DDevice9_SetTexture(hud->device, 0, NULL);
    IDirect3DDevice9_SetFVF(hud->device, D3DFVF_XYZ | D3DFVF_DIFFUSE);
    return IDirect3DDevice9_DrawPrimitiveUP(hud->device, D3DPT_TRIANGLESTRIP, 2, corners, sizeof *corners);
}

static bool draw_text(const nf_hud *hud, const WCHAR *text, int length, RECT place)
{
    return length == 0 || ID3DXFont_DrawTextW(hud->font, hud->sprite, text, length, &place, DT_NOCLIP,
                                              hud->desc.text_color) != 0;
}

/* DrawText gives no cause, and with a valid font and text only memory can run out. */
static HRESULT draw_rows(const nf_hud *hud, const layout *place)
{
    RECT pen = {place->panel.left + place->padding, place->panel.top + place->padding};
    row line;
    for (size_t next = 0; pen.top < place->panel.bottom && next_row(hud, &next, &line);
         pen.top += place->row_height)
        if (!draw_text(hud, line.name, line.name_length, pen) ||
            !draw_text(hud, line.value, line.value_length, (RECT){pen.left + place->second_column, pen.top}))
            return E_OUTOFMEMORY;
    return D3D_OK;
}

static HRESULT draw_all(nf_hud *hud)
{
    D3DVIEWPORT9 viewport;
    IDirect3DDevice9_GetViewport(hud->device, &viewport);
    layout place = lay_out(hud, &viewport);
    viewport.MinZ = 0;
    viewport.MaxZ = 1;

    nf_changes changes;
    nf_changes_begin(&changes, hud->device);
    nf_change_viewport(&changes, &viewport);
    nf_change_render(&changes, D3DRS_ZENABLE, D3DZB_FALSE);
    nf_change_render(&changes, D3DRS_SCISSORTESTENABLE, FALSE);
    nf_change_vertex_format(&changes, D3DFVF_XYZ);
    HRESULT result = ID3DXSprite_Begin(hud->sprite, D3DXSPRITE_ALPHABLEND | D3DXSPRITE_SORT_TEXTURE |
                                                        D3DXSPRITE_DO_NOT_ADDREF_TEXTURE);
    if (SUCCEEDED(result)) {
        IDirect3DDevice9_SetSamplerState(hud->device, 0, D3DSAMP_MINFILTER, D3DTEXF_POINT);
        IDirect3DDevice9_SetSamplerState(hud->device, 0, D3DSAMP_MAGFILTER, D3DTEXF_POINT);
        HRESULT drawn = draw_panel(hud, place.panel);
        if (SUCCEEDED(drawn))
            drawn = draw_rows(hud, &place);
        result = ID3DXSprite_End(hud->sprite);
        result = FAILED(drawn) ? drawn : result;
    }
    ID3DXSprite_OnLostDevice(hud->sprite); /* its state block would make a Reset fail */
    nf_changes_restore(&changes);
    return result;
}

HRESULT nf_hud_draw(nf_hud *hud)
{
    if (hud->desc.show_fps && hud->fps > 0)
        put_fps_first(hud);
    HRESULT result = hud->out_of_memory ? E_OUTOFMEMORY : hud->length ? draw_all(hud) : D3D_OK;
    hud->length = 0;
    hud->out_of_memory = false;
    return result;
}
