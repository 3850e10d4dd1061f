#include <stddef.h>

void *arena_malloc(size_t size);
void *arena_calloc(size_t count, size_t size);
void *arena_realloc(void *block, size_t size);
void arena_free(void *block);

// pages_new returns zeroed memory that is never released. Where it can, it takes huge pages
// for a large block, since to touch them 4 KiB at a time costs more than to fill them.
void *pages_new(size_t size);

// arena_reset releases every block.
void arena_reset(void);
