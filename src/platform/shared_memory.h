/* Memory that any process of the same user can map by its name. It lasts until the last mapping is closed,
 * however that happens. */
#ifndef NF_PLATFORM_SHARED_MEMORY_H
#define NF_PLATFORM_SHARED_MEMORY_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct nf_shared_memory {
    void *bytes;   /* starts on a page; null when nothing is mapped */
    uint32_t name; /* never 0 */
    void *section; /* Windows' handle */
} nf_shared_memory;

/* Zeroed memory under a new name. */
bool nf_shared_memory_create(nf_shared_memory *memory, size_t size);

/* False if nothing has the name, or what has it is smaller than `size`. */
bool nf_shared_memory_open(nf_shared_memory *memory, uint32_t name, size_t size);

/* Takes zeroed memory too. */
void nf_shared_memory_close(nf_shared_memory *memory);

#endif
