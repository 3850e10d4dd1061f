#include "grammar.h"

#include <stdlib.h>
#include <string.h>

#include "arena.h"
#include "runtime.h"
#include "tokens.h"

struct Grammar {
  Language packed, tuned;
  Tokens *tokens; // null until it is tuned
  bool plain_scanner;
  size_t parsed; // bytes of source so far
};

// A grammar is tuned once that would have paid: to spread this many bytes of table takes
// as long as it saves on one byte of source.
enum { TABLE_PER_SOURCE = 32 };

// downgrade rewrites a language of ABI 15 for the ABI 14 runtime.
static void downgrade(Language *language) {
  uint16_t *modes = pages_new(language->state_count * 2 * sizeof *modes);
  for (uint32_t state = 0; state < language->state_count; state++) {
    memcpy(&modes[2 * state], &language->lex_modes[3 * state], 2 * sizeof *modes);
  }
  language->version = 14;
  language->lex_modes = modes;
}

static size_t table_size(const Language *language, uint32_t states) {
  return (size_t)states * language->symbol_count * sizeof *language->table;
}

// spread gives every state a row of the table. A grammar packs most of them into lists of
// symbols, grouped by their action, which the runtime searches at each step.
static void spread(Language *language) {
  uint16_t *table = pages_new(table_size(language, language->state_count));
  memcpy(table, language->table, table_size(language, language->large_state_count));
  for (uint32_t state = language->large_state_count; state < language->state_count; state++) {
    uint16_t *row = &table[state * language->symbol_count];
    const uint16_t *list = &language->lists[language->list_starts[state - language->large_state_count]];
    for (uint16_t groups = *list++; groups > 0; groups--) {
      uint16_t action = *list++;
      for (uint16_t symbols = *list++; symbols > 0; symbols--) row[*list++] = action;
    }
  }
  language->table = table;
  language->large_state_count = language->state_count;
}

Grammar *grammar_new(const void *language, bool plain_scanner) {
  Grammar *grammar = pages_new(sizeof *grammar);
  grammar->plain_scanner = plain_scanner;
  bool has_primary_states = ((const Language *)language)->version >= 14;
  memcpy(&grammar->packed, language, has_primary_states ? sizeof(Language) : offsetof(Language, primary_state_ids));
  if (grammar->packed.version == 15) downgrade(&grammar->packed);
  return grammar;
}

const void *grammar_language(const Grammar *grammar) { return &grammar->packed; }

const void *grammar_for(Grammar *grammar, uint32_t length) {
  if (!grammar->tokens) {
    grammar->parsed += length;
    if (grammar->parsed < table_size(&grammar->packed, grammar->packed.state_count) / TABLE_PER_SOURCE) return &grammar->packed;
    grammar->tuned = grammar->packed;
    spread(&grammar->tuned);
    grammar->tokens = tokens_new(&grammar->tuned, grammar->plain_scanner);
  }
  tokens_use(grammar->tokens);
  return &grammar->tuned;
}
