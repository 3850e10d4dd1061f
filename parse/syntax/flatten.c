// Parses and flattens in one call. The runtime is the one that the smacker module
// links in; its header is not on our include path, so what we use is declared here.

#include "flatten.h"

#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

#include "arena.h"

typedef struct { uint32_t context[4]; const void *id, *tree; } TSNode;
typedef struct { const void *tree, *id; uint32_t context[3]; } TSTreeCursor;

void ts_set_allocator(void *(*)(size_t), void *(*)(size_t, size_t), void *(*)(void *, size_t), void (*)(void *));
void *ts_parser_new(void);
void ts_parser_delete(void *parser);
bool ts_parser_set_language(void *parser, const void *language);
void *ts_parser_parse_string(void *parser, const void *old_tree, const char *source, uint32_t length);
TSNode ts_tree_root_node(const void *tree);
TSTreeCursor ts_tree_cursor_new(TSNode node);
TSNode ts_tree_cursor_current_node(const TSTreeCursor *cursor);
uint16_t ts_tree_cursor_current_field_id(const TSTreeCursor *cursor);
bool ts_tree_cursor_goto_first_child(TSTreeCursor *cursor);
bool ts_tree_cursor_goto_next_sibling(TSTreeCursor *cursor);
bool ts_tree_cursor_goto_parent(TSTreeCursor *cursor);
uint32_t ts_node_descendant_count(TSNode node);
uint32_t ts_node_start_byte(TSNode node);
uint32_t ts_node_end_byte(TSNode node);
uint16_t ts_node_symbol(TSNode node);
bool ts_node_is_named(TSNode node);
bool ts_node_is_extra(TSNode node);
bool ts_node_is_missing(TSNode node);
bool ts_node_has_error(TSNode node);

static FlatNode describe(const TSTreeCursor *cursor, int32_t parent, bool damaged) {
  TSNode node = ts_tree_cursor_current_node(cursor);
  uint8_t flags = ts_node_is_named(node) ? FLAT_NAMED : 0;
  if (ts_node_is_extra(node)) flags |= FLAT_EXTRA;
  if (damaged && ts_node_is_missing(node)) flags |= FLAT_MISSING;
  if (damaged && ts_node_has_error(node)) flags |= FLAT_HAS_ERROR;
  return (FlatNode){
      .start = ts_node_start_byte(node), .end = ts_node_end_byte(node), .parent = parent,
      .symbol = ts_node_symbol(node), .field = (uint8_t)ts_tree_cursor_current_field_id(cursor), .flags = flags};
}

FlatNode *flat_parse(const void *language, const char *source, uint32_t length, uint32_t *count) {
  arena_reset();
  ts_set_allocator(arena_malloc, arena_calloc, arena_realloc, arena_free);
  void *parser = ts_parser_new();
  void *tree = ts_parser_set_language(parser, language) ? ts_parser_parse_string(parser, NULL, source, length) : NULL;
  ts_parser_delete(parser); // an external scanner's state lies outside the arena
  *count = 0;
  if (!tree) return NULL;

  TSNode root = ts_tree_root_node(tree);
  bool damaged = ts_node_has_error(root);
  size_t capacity = ts_node_descendant_count(root) + 1;
  FlatNode *nodes = arena_malloc(capacity * sizeof *nodes);
  TSTreeCursor cursor = ts_tree_cursor_new(root);
  for (int32_t size = 0, parent = -1;;) {
    if ((size_t)size == capacity) nodes = arena_realloc(nodes, (capacity *= 2) * sizeof *nodes);
    int32_t at = size++;
    nodes[at] = describe(&cursor, parent, damaged);
    if (ts_tree_cursor_goto_first_child(&cursor)) {
      parent = at;
      continue;
    }
    nodes[at].after = size;
    while (!ts_tree_cursor_goto_next_sibling(&cursor)) {
      if (!ts_tree_cursor_goto_parent(&cursor)) {
        *count = (uint32_t)size;
        return nodes;
      }
      nodes[parent].after = size;
      parent = nodes[parent].parent;
    }
  }
}

// Language is the part of TSLanguage that ABI 14 and 15 share. They differ in
// lex_modes, which ABI 15 widens from two numbers a state to three.
typedef struct {
  uint32_t version, symbol_count, alias_count, token_count, external_token_count;
  uint32_t state_count, large_state_count, production_id_count, field_count;
  uint16_t max_alias_sequence_length;
  const void *tables[12];
  const uint16_t *lex_modes;
  const void *lex_functions[2];
  uint16_t keyword_capture_token;
  const void *external_scanner[7];
  const void *primary_state_ids;
} Language;

const void *flat_downgrade(const void *language) {
  Language *old = memcpy(malloc(sizeof *old), language, sizeof *old);
  uint16_t *modes = malloc(old->state_count * 2 * sizeof *modes);
  for (uint32_t state = 0; state < old->state_count; state++) {
    memcpy(&modes[2 * state], &old->lex_modes[3 * state], 2 * sizeof *modes);
  }
  old->version = 14;
  old->lex_modes = modes;
  return old;
}
