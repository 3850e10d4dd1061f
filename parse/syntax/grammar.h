#include <stdbool.h>
#include <stdint.h>

typedef struct Grammar Grammar;

// grammar_new readies a language of ABI 13 to 15 for the runtime. It lasts as long as the process.
Grammar *grammar_new(const void *language, bool plain_scanner);

// grammar_language returns the language as its module has it, but for the ABI.
const void *grammar_language(const Grammar *grammar);

// grammar_for returns the form of the language for the next parse, which is of so many bytes.
const void *grammar_for(Grammar *grammar, uint32_t length);

uint32_t ts_language_symbol_count(const void *language);
const char *ts_language_symbol_name(const void *language, uint16_t symbol);
uint32_t ts_language_field_count(const void *language);
const char *ts_language_field_name_for_id(const void *language, uint16_t field);
