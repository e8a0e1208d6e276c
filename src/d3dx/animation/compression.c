/* Compressing drops the keys that their neighbours imply, and stores the values of the rest in 16 bits. */
#include "d3dx/animation/keys.h"

#include "base/checked.h"
#include "base/memory.h"
#include "codec/xfile/data.h"
#include "d3dx/mesh/buffer.h"

static const char SIGNATURE[4] = {'N', 'F', 'K', 'S'};
enum { VERSION = 1, HIGHEST_CODE = 0xffff };

/* The error allowed at a lossiness of 1: in a quaternion's components, or as a share of a vector's range. */
static const float MOST_ERROR = 0.01f;

/* What one component's codes stand for. */
typedef struct scale {
    nf_x_float low, step;
} scale;

static size_t count_components(const nf_channel *channel)
{
    return channel->key_size / sizeof(float) - 1;
}

static float *value_at(const nf_channel *channel, UINT index)
{
    return (float *)(channel->keys + index * channel->key_size) + 1;
}

/* A quaternion and its negative are one rotation. */
static bool is_near(const float *a, const float *b, size_t components, float tolerance)
{
    bool same = true, opposite = components == 4;
    for (size_t i = 0; i < components; i++) {
        same &= fabsf(a[i] - b[i]) <= tolerance;
        opposite &= fabsf(a[i] + b[i]) <= tolerance;
    }
    return same || opposite;
}

/* Between two such rotations, rounding would decide which way round they play. */
static bool is_half_turn(const nf_channel *channel, UINT first, UINT last)
{
    return count_components(channel) == 4 &&
           fabsf(D3DXQuaternionDot((const D3DXQUATERNION *)value_at(channel, first),
                                   (const D3DXQUATERNION *)value_at(channel, last))) < 1e-3f;
}

static bool can_skip(const nf_channel *channel, UINT first, UINT last, float tolerance)
{
    if (is_half_turn(channel, first, last))
        return false;
    for (UINT i = first + 1; i < last; i++) {
        float played[4];
        nf_channel_blend(channel, first, last, nf_channel_time(channel, i), played);
        if (!is_near(played, value_at(channel, i), count_components(channel), tolerance))
            return false;
    }
    return true;
}

/* The stride doubles and then halves, so that a long run of needless keys is not checked once for each. */
static UINT next_needed(const nf_channel *channel, UINT first, float tolerance)
{
    UINT last = first + 1;
    bool growing = true;
    for (UINT stride = 1; stride; stride = growing ? stride * 2 : stride / 2) {
        if (stride < channel->count - last && can_skip(channel, first, last + stride, tolerance))
            last += stride;
        else
            growing = false;
    }
    return last;
}

/* Returns the widest range of a component, which is not finite unless all the values are. */
static float find_scales(const nf_channel *channel, scale *scales)
{
    float widest = 0;
    for (size_t component = 0; component < count_components(channel); component++) {
        float low = value_at(channel, 0)[component], high = low;
        for (UINT i = 0; i < channel->count; i++) {
            float value = value_at(channel, i)[component];
            if (!isfinite(value))
                return INFINITY;
            low = fminf(low, value);
            high = fmaxf(high, value);
        }
        scales[component] = (scale){low, (high - low) / HIGHEST_CODE};
        widest = fmaxf(widest, high - low);
    }
    return widest;
}

static void put_key(nf_output *out, const nf_channel *channel, UINT index, const scale *scales)
{
    nf_output_bytes(out, value_at(channel, index) - 1, scales ? sizeof(float) : channel->key_size);
    for (size_t i = 0; scales && i < count_components(channel); i++) {
        float code = scales[i].step ? (value_at(channel, index)[i] - scales[i].low) / scales[i].step : 0;
        nf_output_bytes(out, &(uint16_t){(uint16_t)fminf(code + 0.5f, HIGHEST_CODE)}, sizeof(uint16_t));
    }
}

/* The first key and the last always stay, and with them the period. `kept` has room for all. */
static void put_channel(nf_output *out, const nf_channel *channel, float lossiness, UINT *kept)
{
    scale scales[4];
    size_t components = count_components(channel);
    float range = channel->count ? find_scales(channel, scales) : 0;
    float tolerance = isfinite(range) ? lossiness * MOST_ERROR * (components == 4 ? 1 : range) : 0;
    float rounding = range / HIGHEST_CODE;
    bool can_pack = rounding < tolerance / 2;
    UINT count = 0;
    for (UINT i = 0; i < channel->count; i = next_needed(channel, i, tolerance - (can_pack ? rounding : 0)))
        kept[count++] = i;
    bool packed = can_pack && count * sizeof(uint16_t) > sizeof(scale);
    for (UINT i = 1; packed && i < count; i++)
        packed = !is_half_turn(channel, kept[i - 1], kept[i]);
    nf_x_put_dword(out, 2 * count + packed);
    if (packed)
        nf_output_bytes(out, scales, components * sizeof *scales);
    for (UINT i = 0; i < count; i++)
        put_key(out, channel, kept[i], packed ? scales : NULL);
}

HRESULT nf_animations_compress(const nf_animation *animations, UINT count, float lossiness,
                               ID3DXBuffer **buffer)
{
    nf_output out = {0};
    UINT *kept = NULL;
    size_t capacity = 0;
    nf_output_bytes(&out, SIGNATURE, sizeof SIGNATURE);
    nf_x_put_dword(&out, VERSION);
    nf_x_put_dword(&out, count);
    for (const nf_animation *next = animations; next < animations + count; next++) {
        nf_x_put_text(&out, next->name);
        for (const nf_channel *channel = next->channels; channel < next->channels + NF_CHANNEL_COUNT;
             channel++) {
            if (NF_RESERVE(kept, capacity, channel->count))
                put_channel(&out, channel, lossiness, kept);
            else
                out.failed = true;
        }
    }
    HRESULT hr = out.failed ? E_OUTOFMEMORY : nf_buffer_from(out.data, out.size, buffer);
    nf_free(kept);
    nf_free(out.data);
    return hr;
}

typedef struct stored_channel {
    uint32_t count, packed, key_size;
    const scale *scales;
    const uint8_t *keys;
} stored_channel;

static stored_channel find_channel(nf_x_cursor *cursor, uint32_t components)
{
    uint32_t word = nf_x_take_dword(cursor);
    stored_channel stored = {word / 2, word % 2,
                             sizeof(float) + components * (word % 2 ? sizeof(uint16_t) : sizeof(float))};
    stored.scales = nf_x_take(cursor, stored.packed * components, sizeof(scale));
    stored.keys = nf_x_take(cursor, stored.count, stored.key_size);
    return stored;
}

void nf_animations_respell(uint8_t *data, size_t size, char (*letter)(const char *name, size_t index))
{
    nf_x_cursor cursor = nf_x_open((nf_bytes){data, size});
    nf_x_take(&cursor, 1, sizeof SIGNATURE + sizeof(uint32_t));
    for (uint32_t left = nf_x_take_dword(&cursor); left && !cursor.overrun; left--) {
        char *name = (char *)data + (cursor.at - data);
        for (size_t i = 0, length = strlen(nf_x_take_text(&cursor)); i < length; i++)
            name[i] = letter(name, i);
        for (int kind = 0; kind < NF_CHANNEL_COUNT; kind++)
            find_channel(&cursor, kind == NF_ROTATION ? 4 : 3);
    }
}

/* False when out of memory. */
static bool take_channel(nf_x_cursor *cursor, nf_channel *channel, uint32_t components)
{
    const stored_channel stored = find_channel(cursor, components);
    const uint32_t count = stored.count, packed = stored.packed, size = stored.key_size;
    const scale *scales = stored.scales;
    const uint8_t *key = stored.keys;
    *channel = (nf_channel){NULL, key ? count : 0, (1 + components) * sizeof(float)};
    if (!(channel->keys = nf_alloc_array(channel->count, channel->key_size)))
        return false;
    for (UINT index = 0; key && index < count; index++, key += size) {
        float *value = value_at(channel, index);
        const nf_x_word *codes = (const nf_x_word *)(key + sizeof(float));
        memcpy(value - 1, key, packed ? sizeof(float) : size);
        for (uint32_t i = 0; packed && i < components; i++)
            value[i] = scales[i].low + scales[i].step * codes[i];
    }
    return true;
}

#define REFUSE(error, ...) (nf_error_set(error, __VA_ARGS__), (HRESULT)D3DXERR_INVALIDDATA)

HRESULT nf_animations_expand(nf_bytes data, nf_animation **animations, UINT *count, nf_error *error)
{
    enum { LEAST_SIZE = 1 + NF_CHANNEL_COUNT * sizeof(uint32_t) };
    nf_x_cursor cursor = nf_x_open(data);
    const void *signature = nf_x_take(&cursor, 1, sizeof SIGNATURE);
    uint32_t version = nf_x_take_dword(&cursor), stated = nf_x_take_dword(&cursor);
    if (cursor.overrun || memcmp(signature, SIGNATURE, sizeof SIGNATURE) != 0)
        return REFUSE(error,
                      "its keys were not compressed by Ninefold, and Microsoft's format is undocumented");
    if (version != VERSION)
        return REFUSE(error, "its keys are in version %u of the format, and only %d is known", version,
                      VERSION);
    if (stated > data.size / LEAST_SIZE)
        return REFUSE(error, "its %zu bytes cannot hold %u animations", data.size, stated);
    if (!(*animations = nf_alloc_array(stated, sizeof **animations)))
        return E_OUTOFMEMORY;
    *count = stated;
    for (uint32_t i = 0; i < stated; i++) {
        nf_animation *next = &(*animations)[i];
        bool ok = (next->name = nf_duplicate_text(nf_x_take_text(&cursor)));
        for (int kind = 0; ok && kind < NF_CHANNEL_COUNT; kind++)
            ok = take_channel(&cursor, &next->channels[kind], kind == NF_ROTATION ? 4 : 3);
        if (!ok)
            return E_OUTOFMEMORY;
        if (cursor.overrun)
            return REFUSE(error, "at byte %zu of its keys: animation %u runs past their end",
                          (size_t)(cursor.at - data.data), i);
    }
    return D3D_OK;
}
