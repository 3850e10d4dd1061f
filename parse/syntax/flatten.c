// Parses and flattens in one call. The runtime is the one that the smacker module links
// in. Its tree is read in place, which is four times as fast as its cursor; a test
// compares the two, so the layouts in runtime.h cannot drift from the pinned version.

#include "flatten.h"

#include "arena.h"
#include "lexer.h"
#include "runtime.h"

// Part is what flattening needs of a subtree, in either of its forms.
typedef struct {
  const HeapSubtree *heap; // null if it has no children
  uint32_t padding, size;
  uint16_t symbol;
  bool visible, named, extra, missing, damaged;
} Part;

static inline Part part_of(Subtree s) {
  if (s.small.is_inline) {
    return (Part){NULL, s.small.padding, s.small.size, s.small.symbol,
                  s.small.visible, s.small.named, s.small.extra, s.small.missing, s.small.missing};
  }
  const HeapSubtree *h = s.heap;
  return (Part){h->child_count ? h : NULL, h->padding.bytes, h->size.bytes, h->symbol,
                h->visible, h->named, h->extra, h->missing, h->missing || h->error_cost > 0};
}

// Frame is a subtree whose children are being visited. A hidden one has no node: its
// children go to its parent's, and fill its field unless they have one of their own.
typedef struct {
  const HeapSubtree *heap;
  uint32_t next, structural, offset;
  int32_t node; // its own, or the one that takes its children
  uint8_t field;
  bool visible;
} Frame;

static inline uint8_t field_at(const Language *language, const Frame *frame) {
  if (language->field_count) {
    FieldSlice slice = language->field_slices[frame->heap->production];
    for (const FieldEntry *e = &language->field_entries[slice.index], *end = e + slice.length; e < end; e++) {
      if (!e->inherited && e->child == frame->structural) return (uint8_t)e->field;
    }
  }
  return frame->field;
}

static inline void place(FlatNode *node, const Language *language, Part part, uint16_t alias, uint32_t start, int32_t parent, uint8_t field) {
  uint16_t symbol = alias ? alias : part.symbol, symbols = language->symbol_count + language->alias_count;
  bool is_error = symbol >= symbols;
  bool named = alias ? language->symbol_metadata[alias].named : part.named;
  node->start = start, node->end = start + part.size, node->parent = parent, node->field = field;
  node->symbol = is_error ? symbols : language->public_symbols[symbol];
  node->flags = named * FLAT_NAMED | (part.extra && !is_error) * FLAT_EXTRA | part.missing * FLAT_MISSING | part.damaged * FLAT_HAS_ERROR;
}

static FlatNode *flatten(const Language *language, Subtree tree, uint32_t *count) {
  Part root = part_of(tree);
  size_t capacity = 1 + (root.heap ? root.heap->visible_descendants : 0), room = 64, depth = 0;
  FlatNode *nodes = arena_malloc(capacity * sizeof *nodes);
  Frame *frames = arena_malloc(room * sizeof *frames);
  int32_t size = 1;
  place(&nodes[0], language, root, 0, root.padding, -1, 0);
  nodes[0].after = size;
  if (root.heap) frames[depth++] = (Frame){.heap = root.heap, .offset = root.padding, .visible = true};
  while (depth > 0) {
    Frame *frame = &frames[depth - 1];
    if (frame->next == frame->heap->child_count) {
      if (frame->visible) nodes[frame->node].after = size;
      depth--;
      continue;
    }
    Part part = part_of(((const Subtree *)frame->heap - frame->heap->child_count)[frame->next]);
    uint32_t start = frame->offset + (frame->next++ ? part.padding : 0);
    frame->offset = start + part.size;
    uint16_t alias = 0, production = frame->heap->production;
    uint8_t field = 0;
    if (!part.extra) {
      if (production) alias = language->alias_sequences[production * language->max_alias_sequence_length + frame->structural];
      field = field_at(language, frame);
      frame->structural++;
    }
    Frame inner = {.heap = part.heap, .offset = start, .node = frame->node, .field = field};
    if (part.visible || alias) {
      if ((size_t)size == capacity) nodes = arena_realloc(nodes, (capacity *= 2) * sizeof *nodes);
      place(&nodes[size], language, part, alias, start, frame->node, field);
      nodes[size].after = size + 1;
      inner.node = size++, inner.field = 0, inner.visible = true;
    }
    if (!part.heap) continue;
    if (!frame->visible && frame->next == frame->heap->child_count) depth--; // nothing is left to do in it
    if (depth == room) frames = arena_realloc(frames, (room *= 2) * sizeof *frames);
    frames[depth++] = inner;
    const Subtree *children = (const Subtree *)part.heap - part.heap->child_count;
    for (uint32_t i = 1; i < part.heap->child_count; i++) __builtin_prefetch(children[i].heap);
  }
  *count = (uint32_t)size;
  return nodes;
}

FlatNode *flat_parse(Grammar *grammar, const char *source, uint32_t length, uint32_t *count) {
  const Language *language = grammar_for(grammar, length);
  arena_reset();
  ts_set_allocator(arena_malloc, arena_calloc, arena_realloc, arena_free);
  void *parser = ts_parser_new();
  lexer_attach(parser, source, length);
  Tree *tree = ts_parser_set_language(parser, language) ? ts_parser_parse_string(parser, NULL, source, length) : NULL;
  ts_parser_delete(parser); // an external scanner's state lies outside the arena
  ts_set_allocator(NULL, NULL, NULL, NULL);
  *count = 0;
  return tree ? flatten(language, tree->root, count) : NULL;
}
