/* An empty shader with a constant table of every kind of variable. */
#ifndef NF_TESTS_D3DX_SAMPLE_TABLE_H
#define NF_TESTS_D3DX_SAMPLE_TABLE_H

#include <d3dx9.h>
#include <stddef.h>

/* The table of:
 *     float4x3 bones[2];  bool lit;  struct { float power; float3 color; } lights[2];  sampler2D map;  int
 * steps = 5; The shader reads `lit` both as a boolean and as a float, and never reads the last column of
 * bones[1]. */
typedef struct table {
    D3DXSHADER_CONSTANTTABLE header;
    D3DXSHADER_CONSTANTINFO variables[6];
    D3DXSHADER_TYPEINFO bones_type, light_type, bool_type, map_type, int_type, float_type, color_type;
    D3DXSHADER_STRUCTMEMBERINFO members[2];
    int steps_default[4];
    char bones[8], lights[8], lit[8], map[8], steps[8], power[8], color[8];
} table;

typedef struct shader {
    DWORD version, comment, code;
    table table;
    DWORD end;
} shader;

#define AT(member) offsetof(table, member)

static const shader SHADER = {
    D3DVS_VERSION(3, 0),
    D3DSHADER_COMMENT(1 + sizeof(table) / 4),
    MAKEFOURCC('C', 'T', 'A', 'B'),
    {{sizeof(D3DXSHADER_CONSTANTTABLE), AT(map), D3DVS_VERSION(3, 0), 6, AT(variables)},
     {{AT(bones), D3DXRS_FLOAT4, 0, 5, 0, AT(bones_type)},
      {AT(lights), D3DXRS_FLOAT4, 8, 4, 0, AT(light_type)},
      {AT(lit), D3DXRS_BOOL, 2, 1, 0, AT(bool_type)},
      {AT(lit), D3DXRS_FLOAT4, 6, 1, 0, AT(bool_type)},
      {AT(map), D3DXRS_SAMPLER, 3, 1, 0, AT(map_type)},
      {AT(steps), D3DXRS_INT4, 1, 1, 0, AT(int_type), AT(steps_default)}},
     {D3DXPC_MATRIX_COLUMNS, D3DXPT_FLOAT, 4, 3, 2},
     {D3DXPC_STRUCT, D3DXPT_VOID, 1, 4, 2, 2, AT(members)},
     {D3DXPC_SCALAR, D3DXPT_BOOL, 1, 1, 1},
     {D3DXPC_OBJECT, D3DXPT_SAMPLER2D, 1, 1, 1},
     {D3DXPC_SCALAR, D3DXPT_INT, 1, 1, 1},
     {D3DXPC_SCALAR, D3DXPT_FLOAT, 1, 1, 1},
     {D3DXPC_VECTOR, D3DXPT_FLOAT, 1, 3, 1},
     {{AT(power), AT(float_type)}, {AT(color), AT(color_type)}},
     {5, 0, 1, 0},
     "bones",
     "lights",
     "lit",
     "map",
     "steps",
     "power",
     "color"},
    D3DVS_END()};

#endif
