// An allocator for one parse. Releasing it all at once is faster than freeing a
// tree, and counting here caps the parser's memory on every platform.

#include "arena.h"

#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#ifdef __linux__
#include <sys/mman.h>
#endif

#include "flatten.h"

enum { GRAIN = 16, CLASSES = 64, CHUNK = 2 << 20, KEPT_CHUNKS = 4 };
static const size_t LIMIT = (size_t)768 << 20;

// Large blocks come from malloc and are chained; small ones are cut from chunks.
typedef struct Large { struct Large *previous, *next; size_t unused, size; } Large;
typedef struct Chunk { struct Chunk *next; } Chunk;
typedef struct Free { struct Free *next; } Free;

static Chunk *first, *current;
static char *cursor, *limit;
static Free *recycled[CLASSES + 1];
static Large *large;
static size_t used;
static int kept; // how many chunks there are that outlast a parse

void *pages_new(size_t size) {
#ifdef MADV_HUGEPAGE
  enum { HUGE_PAGE = 2 << 20 };
  if (size >= HUGE_PAGE / 4) {
    size = (size + HUGE_PAGE - 1) & -(size_t)HUGE_PAGE;
    char *range = mmap(NULL, size + HUGE_PAGE, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (range == MAP_FAILED) _Exit(EXIT_OUT_OF_MEMORY);
    range += -(uintptr_t)range % HUGE_PAGE;
    madvise(range, size, MADV_HUGEPAGE);
    return range;
  }
#endif
  void *block = calloc(1, size);
  if (!block) _Exit(EXIT_OUT_OF_MEMORY);
  return block;
}

static void *reserve(size_t size) {
  void *block = (used += size) > LIMIT ? NULL : malloc(size);
  if (!block) _Exit(EXIT_OUT_OF_MEMORY);
  return block;
}

// Every block has its usable size in the word before it.
static size_t *size_of(void *block) { return (size_t *)block - 1; }

static void next_chunk(void) {
  Chunk **link = current ? &current->next : &first;
  if (!*link) {
    if (kept < KEPT_CHUNKS) {
      *link = pages_new(CHUNK);
      kept++, used += CHUNK;
    } else {
      *link = reserve(CHUNK);
    }
    (*link)->next = NULL;
  }
  current = *link;
  cursor = (char *)current + GRAIN;
  limit = (char *)current + CHUNK;
}

void *arena_malloc(size_t size) {
  size_t class = (size + sizeof(size_t) + GRAIN - 1) / GRAIN;
  if (class > CLASSES) {
    Large *block = reserve(sizeof(Large) + size);
    *block = (Large){.next = large, .size = size};
    if (large) large->previous = block;
    large = block;
    return block + 1;
  }
  Free *block = recycled[class];
  if (block) {
    recycled[class] = block->next;
    return block;
  }
  if ((size_t)(limit - cursor) < (class + 1) * GRAIN) next_chunk();
  void *fresh = cursor;
  cursor += class * GRAIN;
  *size_of(fresh) = class * GRAIN - sizeof(size_t);
  return fresh;
}

void arena_free(void *block) {
  if (!block) return;
  size_t size = *size_of(block), class = (size + sizeof(size_t) + GRAIN - 1) / GRAIN;
  if (class <= CLASSES) {
    ((Free *)block)->next = recycled[class];
    recycled[class] = block;
    return;
  }
  Large *header = (Large *)block - 1;
  *(header->previous ? &header->previous->next : &large) = header->next;
  if (header->next) header->next->previous = header->previous;
  used -= sizeof(Large) + size;
  free(header);
}

void *arena_calloc(size_t count, size_t size) { return memset(arena_malloc(count * size), 0, count * size); }

void *arena_realloc(void *block, size_t size) {
  if (!block) return arena_malloc(size);
  size_t old = *size_of(block);
  if (size <= old) return block;
  void *moved = memcpy(arena_malloc(size), block, old);
  arena_free(block);
  return moved;
}

void arena_reset(void) {
  while (large) arena_free(large + 1);
  Chunk **link = &first;
  for (int i = 0; i < kept; i++) link = &(*link)->next;
  while (*link) {
    Chunk *chunk = *link;
    *link = chunk->next;
    used -= CHUNK;
    free(chunk);
  }
  current = NULL;
  cursor = limit = NULL;
  memset(recycled, 0, sizeof recycled);
}
