// The runtime reads each character through five calls, ready for any encoding and for
// input in pieces. Ours is one piece of UTF-8, and nearly all ASCII.

#include "lexer.h"

#include "runtime.h"

const uint8_t *lexer_text;
uint32_t lexer_length;
static void (*advance_anywhere)(Lexer *, bool);

static void lexer_advance(Lexer *lexer, bool skip) {
  uint32_t next = lexer->position.bytes + 1, row = lexer->position.row, column = lexer->position.column + 1;
  if (next >= lexer_length || lexer_text[next] >= 0x80 || lexer->lookahead_size != 1 || !lexer->chunk) {
    advance_anywhere(lexer, skip);
    return;
  }
  if (lexer->lookahead == '\n') row++, column = 0;
  lexer->lookahead = lexer_text[next];
  lexer->position = (Length){next, row, column};
  if (skip) lexer->token_start = (Length){next, row, column};
}

// To read a position whole just after its parts were written stalls the processor.
static void lexer_mark_end(Lexer *lexer) {
  const volatile Length *at = &lexer->position;
  lexer->token_end.bytes = at->bytes, lexer->token_end.row = at->row, lexer->token_end.column = at->column;
}

void lexer_attach(void *parser, const char *source, uint32_t length) {
  Lexer *lexer = parser;
  lexer_text = (const uint8_t *)source, lexer_length = length;
  advance_anywhere = lexer->advance;
  lexer->advance = lexer_advance, lexer->mark_end = lexer_mark_end;
}
