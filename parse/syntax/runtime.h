// What we use of the tree-sitter runtime, whose headers are not on our include path.
// The layouts are those of the version that go.mod pins.

#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#if __BYTE_ORDER__ != __ORDER_LITTLE_ENDIAN__
#error "trailmark reads syntax trees in their little-endian layout"
#endif

typedef struct { uint32_t bytes, row, column; } Length;

// HeapSubtree lies just after the array of its children.
typedef struct {
  uint32_t references;
  Length padding, size;
  uint32_t lookahead, error_cost, child_count;
  uint16_t symbol, state;
  bool visible : 1, named : 1, extra : 1;
  bool fragile_left : 1, fragile_right : 1, changed : 1, external : 1, external_changed : 1, column_bound : 1;
  bool missing : 1, keyword : 1;
  // What follows is there only if it has children.
  _Alignas(void *) uint32_t visible_children;
  uint32_t named_children, visible_descendants;
  int32_t precedence;
  uint16_t repeat_depth, production;
} HeapSubtree;

// Subtree is a pointer, or if its lowest bit is set, a small token itself.
typedef union {
  struct {
    bool is_inline : 1, visible : 1, named : 1, extra : 1, changed : 1, missing : 1, keyword : 1;
    uint8_t symbol;
    uint16_t state;
    uint8_t columns, rows, padding, size;
  } small;
  const HeapSubtree *heap;
} Subtree;

typedef struct { Subtree root; } Tree;

// Lexer is the head of a parser.
typedef struct Lexer {
  int32_t lookahead;
  uint16_t result_symbol;
  void (*advance)(struct Lexer *, bool skip);
  void (*mark_end)(struct Lexer *);
  const void *questions[3];
  Length position, token_start, token_end;
  const void *ranges;
  const char *chunk; // null at the end of the input
  struct { const void *payload, *read; int encoding; } input;
  const void *logger[2];
  uint32_t range_count, range, chunk_start, chunk_size, lookahead_size;
} Lexer;

typedef struct { uint16_t index, length; } FieldSlice;
typedef struct { uint16_t field; uint8_t child; bool inherited; } FieldEntry;
typedef struct { bool visible, named, supertype; } SymbolMetadata;

// Language is the part of TSLanguage that ABI 14 and 15 share. They differ in
// lex_modes, which ABI 15 widens from two numbers a state to three.
typedef struct {
  uint32_t version, symbol_count, alias_count, token_count, external_token_count;
  uint32_t state_count, large_state_count, production_id_count, field_count;
  uint16_t max_alias_sequence_length;
  const uint16_t *table, *lists; // the actions of the large states, and of the others
  const uint32_t *list_starts;
  const void *actions_and_names[3];
  const FieldSlice *field_slices;
  const FieldEntry *field_entries;
  const SymbolMetadata *symbol_metadata;
  const uint16_t *public_symbols, *alias_map, *alias_sequences, *lex_modes;
  bool (*lex)(Lexer *, uint16_t state);
  const void *lex_keyword;
  uint16_t keyword_capture_token;
  struct {
    const bool *states; // for each, which external tokens are valid
    const void *symbols, *create, *destroy;
    bool (*scan)(void *, Lexer *, const bool *valid);
    unsigned (*serialize)(void *, char *);
    const void *deserialize;
  } scanner;
  const void *primary_state_ids;
} Language;

void ts_set_allocator(void *(*)(size_t), void *(*)(size_t, size_t), void *(*)(void *, size_t), void (*)(void *));
void *ts_parser_new(void);
void ts_parser_delete(void *parser);
bool ts_parser_set_language(void *parser, const void *language);
Tree *ts_parser_parse_string(void *parser, const void *old_tree, const char *source, uint32_t length);
