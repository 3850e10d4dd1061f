// A lexer's answer depends only on its state and on the characters that it looks at, and
// source repeats itself. So an answer is kept under its text: some white space, a word or
// one sign, and the character after that. One for which the lexer looked further is not kept.
//
// Most generated lexers are compiled without optimisation, by a pragma of their own.

#include "tokens.h"

#include <string.h>

#include "arena.h"
#include "lexer.h"

enum { SLOT_BITS = 12, MAX_TEXT = 49, SCANNER = 1 << 15, SCANNER_STATE_SIZE = 1024 };

// Step leads from where the lexer started to a later place. The column counts only after a row.
typedef struct { uint8_t bytes, rows, column; } Step;

typedef struct {
  uint16_t state, symbol; // for the external scanner, its state has the bit SCANNER
  Step start, end, stop;
  bool found;
  uint8_t length, text[MAX_TEXT];
} Answer;

struct Tokens {
  Language original;
  Answer *answers;
};

static Tokens *current;

static inline bool is_word(uint8_t c) { return (uint8_t)((c | 0x20) - 'a') < 26 || (uint8_t)(c - '0') < 10 || c == '_'; }

static inline Step step(Length from, Length to) { return (Step){to.bytes - from.bytes, to.row - from.row, to.column}; }

static inline Length after(Length from, Step s) {
  return (Length){from.bytes + s.bytes, from.row + s.rows, s.rows ? s.column : from.column + s.bytes};
}

// Question is the text before a lexer, and where its answer belongs. That is null if the text is unfit.
typedef struct {
  Length from;
  const uint8_t *text;
  uint16_t state;
  uint32_t length;
  Answer *answer;
} Question;

static inline Question question(const Lexer *lexer, uint16_t state) {
  Question q = {.from = lexer->position, .state = state};
  if (q.from.bytes + MAX_TEXT + 2 >= lexer_length) return q;
  const uint8_t *text = q.text = lexer_text + q.from.bytes;
  uint32_t n = 0;
  while (n < MAX_TEXT && text[n] <= ' ') n++;
  uint32_t hash = (state * 67 + n) * 33 + text[n];
  if (is_word(text[n++])) {
    while (n < MAX_TEXT && is_word(text[n])) hash = hash * 33 + text[n++];
  }
  hash = hash * 33 + text[n++];
  if (n <= MAX_TEXT && (text[n - 2] | text[n - 1]) < 0x80) {
    q.length = n, q.answer = &current->answers[hash * 2654435769u >> (32 - SLOT_BITS)];
  }
  return q;
}

// recall leaves the lexer as the answer to q did, if there is one.
static inline bool recall(Lexer *lexer, const Question *q) {
  const Answer *a = q->answer;
  if (!a || a->state != q->state || a->length != q->length || memcmp(a->text, q->text, q->length) != 0) return false;
  lexer->token_start = after(q->from, a->start);
  lexer->token_end = after(q->from, a->end);
  lexer->position = after(q->from, a->stop);
  lexer->lookahead = q->text[a->stop.bytes];
  lexer->result_symbol = a->symbol;
  return true;
}

static inline bool keep(const Lexer *lexer, const Question *q, bool found) {
  if (q->answer && lexer->position.bytes - q->from.bytes < q->length) {
    bool marked = lexer->token_end.bytes > 0 || lexer->token_end.column == 0; // or else it ends where the lexer stopped
    *q->answer = (Answer){q->state, lexer->result_symbol, step(q->from, lexer->token_start),
                          step(q->from, marked ? lexer->token_end : lexer->position), step(q->from, lexer->position), found, q->length, {0}};
    memcpy(q->answer->text, q->text, MAX_TEXT);
  }
  return found;
}

static bool lex(Lexer *lexer, uint16_t state) {
  Question q = question(lexer, state);
  return recall(lexer, &q) ? q.answer->found : keep(lexer, &q, current->original.lex(lexer, state));
}

static bool is_at_rest(void *scanner) {
  char state[SCANNER_STATE_SIZE];
  for (unsigned i = current->original.scanner.serialize(scanner, state); i > 0; i--) {
    if (state[i - 1]) return false;
  }
  return true;
}

static bool scan(void *scanner, Lexer *lexer, const bool *valid) {
  const Language *original = &current->original;
  if (!is_at_rest(scanner)) return original->scanner.scan(scanner, lexer, valid);
  Question q = question(lexer, SCANNER | (uint32_t)(valid - original->scanner.states) / original->external_token_count);
  if (recall(lexer, &q)) return q.answer->found;
  bool found = original->scanner.scan(scanner, lexer, valid);
  return is_at_rest(scanner) ? keep(lexer, &q, found) : found;
}

Tokens *tokens_new(Language *language, bool scanner_too) {
  Tokens *tokens = pages_new(sizeof *tokens);
  *tokens = (Tokens){*language, pages_new(sizeof(Answer) << SLOT_BITS)};
  language->lex = lex;
  if (scanner_too) language->scanner.scan = scan;
  return tokens;
}

void tokens_use(Tokens *tokens) { current = tokens; }
